#pragma once

#include <array>

#include "renderer/directions.h"
#include "renderer/materials.h"

namespace echolux {

/// Evaluates and samples one material. Its facets are GGX with height-correlated masking, and a base under them gets
/// the light that they let through both ways.
class Scatterer {
public:
    explicit Scatterer(const Material& material);

    bool is_specular() const { return physics_.lobes == Lobes{}; }
    bool has(Lobes lobe) const { return (static_cast<int>(physics_.lobes) & static_cast<int>(lobe)) != 0; }
    float roughness() const { return roughness_; }
    /// Equal for materials whose lobe has the same shape.
    uint32_t shape_id(Lobes lobe) const;

    struct Value {
        Tint reflectance;  ///< the BRDF times the cosine towards the light, 1/sr
        float density;     ///< with which `sample` picks that direction, 1/sr
    };
    Value evaluate(Incidence at, Vec3 to_light, Lobes lobes = Lobes::both) const {
        if (physics_.lobes != Lobes::base) return evaluate_layers(at, to_light, lobes);
        const float density = std::max(0.0F, dot(at.normal, to_light)) / pi_f;
        return {{density, 0}, density};
    }

    struct Sample {
        Vec3 to_light;
        Tint weight;  ///< reflectance over density; 0 if the direction is under the surface
        float density;
    };
    Sample sample(Incidence at, Spin spin, Lobes lobes = Lobes::both) const {
        if (physics_.lobes != Lobes::base) return sample_layers(at, spin, lobes);
        const Vec3 local = cosine_direction(spin);
        return {Frame(at.normal).from_local(local), {1, 0}, local.z / pi_f};
    }

    /// What one lobe reflects of light that comes evenly from all sides.
    Tint albedo(Incidence at, Lobes lobe) const;
    /// The direction from which the glossy lobe gathers most.
    Vec3 gloss_axis(Incidence at) const;

    /// For a specular surface, met from a medium of this refractive index.
    SpecularBranches branches(Incidence at, float index) const {
        return physics_.branches(at, index, refractive_index_);
    }

private:
    Value evaluate_layers(Incidence at, Vec3 to_light, Lobes lobes) const;
    Sample sample_layers(Incidence at, Spin spin, Lobes lobes) const;
    Value evaluate_gloss(Incidence at, Vec3 to_light) const;
    Vec3 sample_gloss(Incidence at, Spin spin) const;
    Tint gloss_albedo(float cosine) const;
    float gloss_chance(Incidence at, Lobes lobes) const;

    MaterialType type_;
    MaterialPhysics physics_;
    float roughness_, refractive_index_;
    std::array<Tint, 33> gloss_albedos_{};  ///< at even steps in the root of the cosine, which crowds them at grazing
    float mean_coat_albedo_ = 0;
};

}  // namespace echolux
