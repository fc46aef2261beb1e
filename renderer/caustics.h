#pragma once

#include "renderer/routes.h"

namespace echolux {

/// The light through mirrors and glass that no route covers, as off a curved mirror. It is kept as photons and read
/// by density estimation, over a radius that shrinks as their number grows.
class Caustics {
public:
    /// `effort` is 1 for a default render.
    Caustics(const Tracer& tracer, std::span<const Source> sources, const Routes& routes, int max_bounces,
             double effort, RandomKey key);

    bool empty() const { return photons_.empty(); }
    /// One of the photons around a point, picked at random, with the irradiance of them all.
    std::optional<Arrival> sample(Random& random, const SurfacePoint& target) const;

private:
    struct Photon {
        Vec3 position, normal, to_light;
        float flux, path_m, index;
        int bounces;
    };

    void shoot(const Source& source, const Routes& routes, int max_bounces, double effort, RandomKey key);
    size_t bucket_of(Vec3 position) const;

    const Tracer& tracer_;
    std::vector<Photon> photons_;  ///< by bucket
    std::vector<uint32_t> first_in_bucket_;
    float radius_m_ = 0;
};

}  // namespace echolux
