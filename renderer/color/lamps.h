#pragma once

#include "renderer/scenery.h"

namespace echolux {

/// Picks among weighted items.
class Choice {
public:
    void add(double weight) { sums_.push_back(total() + weight); }
    double total() const { return sums_.empty() ? 0 : sums_.back(); }
    float chance(size_t item) const { return (sums_[item] - (item == 0 ? 0 : sums_[item - 1])) / total(); }
    size_t pick(float uniform) const { return std::ranges::upper_bound(sums_, uniform * total()) - sums_.begin(); }

private:
    std::vector<double> sums_;
};

/// The scene's visible lights: points, glowing surfaces and the environment. A scene with none is lit by a flash.
class Lamps {
public:
    explicit Lamps(const Scenery& scenery);

    struct Sample {
        Ray shadow_ray;
        Vec3 irradiance;    ///< on a surface that faces it, over the chance of the sample
        float density = 0;  ///< 1/sr; infinite for a point light
    };
    /// One light, by three uniform numbers.
    Sample sample(Vec3 from, float choice, Vec2 place) const;

    struct Glow {
        Vec3 radiance;
        float density = 0;  ///< with which `sample` would have found it, 1/sr
    };
    /// What a ray meets: a surface, or else the environment.
    Glow glow(const Ray& ray, const SurfacePoint& surface) const;

private:
    struct Panel {
        const Prop* prop;
        uint32_t triangle;
    };

    Sample sample_point(Vec3 from, float choice) const;
    Sample sample_panel(Vec3 from, float choice, Vec2 place) const;
    Sample sample_environment(Vec3 from, float choice, Vec2 place) const;
    Glow environment(Vec3 direction) const;

    const Scenery& scenery_;
    std::vector<Lighting::PointLight> bulbs_;  ///< on the stage
    Choice kinds_, points_, panels_by_power_, texels_;
    std::vector<Panel> panels_;
};

}  // namespace echolux
