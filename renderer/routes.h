#pragma once

#include <functional>

#include "renderer/emitters.h"
#include "renderer/specular.h"

namespace echolux {

/// One meeting of light with a mirror or glass, and the plane that touches the surface there.
struct Turn {
    Vec3 point, normal;  ///< the normal faces the arriving light
    SpecularBranch::Kind kind;
    float index_before, index_after;
    bool is_flat;

    bool matches(const Turn& other) const;
};

/// An emitter's ray that reached a scattering surface by way of mirrors or glass.
struct SpecularLanding {
    std::span<const Turn> turns;
    const SurfacePoint& surface;
    Flight flight;
};

/// Shoots one ray from a source, and tells of each such landing.
void shoot_specular(const Tracer& tracer, const Source& source, Vec3 direction, int max_bounces, Random& random,
                    const std::function<void(const SpecularLanding&)>& land);

/// The main ways from the emitters through flat mirrors and glass. A path from the camera can never hit a point
/// emitter, but along a known sequence of planes the ray to any point can be solved for, exactly and without noise.
class Routes {
public:
    Routes(const Tracer& tracer, std::span<const Source> sources, int max_bounces, RandomKey key);

    size_t size() const { return routes_.size(); }
    /// The light of one route at a point, if it gets there unblocked.
    std::optional<Arrival> shine_on(size_t index, const SurfacePoint& target) const;
    /// The same from a route picked at random, over its chance.
    std::optional<Arrival> sample(float uniform, const SurfacePoint& target) const;
    /// Whether a route accounts for this light.
    bool covers(const Source& source, Vec3 direction, std::span<const Turn> turns) const;

private:
    struct Route {
        const Source* source;
        std::vector<Turn> turns;
        std::vector<Vec3> rays;  ///< of the survey, that took it
        float flux = 0;
        Vec3 axis;  ///< of a cone from the source that holds all those rays
        float edge_cosine = 1;
        float chance = 0;
    };

    void survey(const Source& source, int max_bounces, RandomKey key);

    const Tracer& tracer_;
    std::vector<Route> routes_;
};

}  // namespace echolux
