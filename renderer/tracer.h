#pragma once

#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "renderer/scattering.h"
#include "scenes/scene.h"

namespace echolux {

// The renderer works in the *stage* frame: the world's axes, with the origin at the lens. Floats are then finest
// where the camera looks, and walls stay aligned with the boxes of the ray-tracing hierarchy.

struct Ray {
    Vec3 origin;
    Vec3 direction;  ///< of unit length
    float reach_m = std::numeric_limits<float>::infinity();
};

/// A part of an object, as placed on the stage.
struct Prop {
    const Part* part;
    const Mesh* mesh;  ///< null for a sphere
    const Scatterer* scatterer;
    Transform stage_from_object;
    uint32_t object;  ///< counts from 1
    bool is_instance;
    Transform normals_from_object;  ///< the inverse transpose

    Sphere sphere() const {
        const auto& own = std::get<Sphere>(part->surface);
        return {stage_from_object.point(own.center_m), own.radius_m * length(stage_from_object.x_axis)};
    }
};

/// Where a ray met a surface. Both normals face the side that the ray came from.
struct SurfacePoint {
    const Prop* prop = nullptr;  ///< null if the ray met nothing
    Vec3 position;
    Vec3 face_normal;
    Vec3 normal;  ///< smoothed, for shading
    Vec3 to_viewer;
    Vec2 uv;
    float infrared = 0;  ///< the material's colour here, for the depth camera
    float margin_m = 0;  ///< rounding may have left `position` this far off the surface
    bool is_front = true;

    explicit operator bool() const { return prop != nullptr; }
    const Scatterer& scatterer() const { return *prop->scatterer; }
    Incidence incidence() const { return {normal, to_viewer}; }
    Vec3 rgb() const;

    /// What the surface sends to the viewer of light from that direction, 1/sr. Smooth normals let none through.
    Scatterer::Value reflect_from(Vec3 to_light, Lobes lobes = Lobes::both) const {
        return dot(to_light, face_normal) > 0 ? scatterer().evaluate(incidence(), to_light, lobes) : Scatterer::Value{};
    }
    /// Rays start clear of the surface; lengths are always measured from `position` itself.
    Vec3 lifted() const { return position + face_normal * margin_m; }
    Ray ray(Vec3 direction) const {
        return {position + face_normal * std::copysign(margin_m, dot(direction, face_normal)), direction};
    }
};

/// A ray that stops just short of its target.
inline Ray segment(Vec3 from, Vec3 to) {
    const float distance_m = std::max(length(to - from), 1e-12F);
    return {from, (to - from) / distance_m, distance_m * (1 - 1e-5F)};
}

/// The line by which two nearby points of a surface see each other, raised over its bulge if it is curved.
inline Ray sight_line(const SurfacePoint& a, const SurfacePoint& b) {
    const float rise_m = length(a.position - b.position) * (0.01F + length(a.face_normal - b.face_normal) / 4);
    const Vec3 rise = (a.face_normal + b.face_normal) * (rise_m / 2);
    return segment(a.lifted() + rise, b.lifted() + rise);
}

/// The scene's surfaces at one instant, ready for rays. The only code that sees Embree.
class Tracer {
public:
    /// The scene must outlive it.
    Tracer(const Scene& scene, const Transform& stage_from_world, double time_s);
    ~Tracer();
    Tracer(const Tracer&) = delete;
    Tracer& operator=(const Tracer&) = delete;

    const std::vector<Prop>& props() const { return props_; }
    bool has_specular() const;

    SurfacePoint trace(const Ray& ray) const;
    bool is_blocked(const Ray& ray) const;

    /// The same in packets, which is quicker when neighbouring rays start close together and run alike.
    void trace(std::span<const Ray> rays, std::vector<SurfacePoint>& points) const;
    void test_blocked(std::span<const Ray> rays, std::vector<uint8_t>& blocked) const;

private:
    struct Embree;
    struct Hit;
    /// All but its texture's part in `infrared`.
    SurfacePoint surface_at(const Ray& ray, const Hit& hit) const;

    std::vector<std::unique_ptr<Scatterer>> scatterers_;
    std::vector<Prop> props_;
    std::unique_ptr<Embree> embree_;
};

}  // namespace echolux
