#pragma once

#include "renderer/tracer.h"

namespace echolux {

/// Light that reaches a point along one path from an emitter.
struct Arrival {
    Vec3 to_light;
    float irradiance = 0;  ///< on a surface that faces it, W/m^2
    float path_m = 0;      ///< optical, from the emitter
    int bounces = 0;       ///< off mirrors and through glass
};

/// A beam on the stage.
class Source {
public:
    Source(const Beam& beam, const Transform& stage_from_camera);

    Vec3 position() const { return position_; }
    float solid_angle_sr() const { return 2 * pi_f * (1 - edge_cosine_); }
    /// W/sr along a unit direction.
    float intensity(Vec3 direction) const {
        if (dot(direction, axis_) < edge_cosine_ - 1e-6F) return 0;
        return beam_->is_shaped() ? beam_->share * beam_->shape(camera_from_stage_.direction(direction)) : beam_->share;
    }
    /// Even over the cone.
    Vec3 direction(Spin spin) const { return Frame(axis_).from_local(cap_direction(spin, edge_cosine_)); }

    /// Along the straight line, whether or not something stands in it.
    Arrival shine_on(Vec3 point) const {
        const float distance_m = std::max(length(position_ - point), 1e-6F);
        const Vec3 to_light = (position_ - point) / distance_m;
        return {to_light, intensity(-to_light) / square(distance_m), distance_m, 0};
    }

private:
    const Beam* beam_;
    Transform camera_from_stage_;
    Vec3 position_, axis_;
    float edge_cosine_;
};

/// Points that the emitters light directly, for paths to connect to from the emitter's side.
class LitPoints {
public:
    struct Point {
        SurfacePoint surface;  ///< seen from the emitter; empty if the ray met nothing that scatters
        Arrival arrival;
        float density = 0;  ///< of such points, 1/m^2
    };

    LitPoints(const Tracer& tracer, std::span<const Source> sources, size_t least_count, RandomKey key);

    /// A power of two. Every aligned run of points is stratified over the beams.
    size_t size() const { return points_.size(); }
    const Point& operator[](size_t index) const { return points_[index & (size() - 1)]; }

    /// How densely one draw covers a surface that this source lights, 1/m^2.
    static float density(const Source& source, size_t source_count, const SurfacePoint& surface,
                         const Arrival& arrival) {
        return dot(surface.face_normal, arrival.to_light) /
               (square(arrival.path_m) * source.solid_angle_sr() * source_count);
    }

private:
    std::vector<Point> points_;
};

}  // namespace echolux
