#pragma once

#include <array>
#include <optional>

#include "renderer/directions.h"
#include "scenes/material.h"

namespace echolux {

/// A share of light in two parts, so that the same code serves the infrared and RGB: one that the surface's colour
/// multiplies, and one that it leaves white.
struct Tint {
    float colored = 0, white = 0;

    float of(float color) const { return colored * color + white; }
    Vec3 of(Vec3 color) const { return color * colored + Vec3{white, white, white}; }
    friend Tint operator*(Tint tint, float scale) { return {tint.colored * scale, tint.white * scale}; }
};

/// The diffuse base and the glossy highlight of a surface. Plastic has both.
enum class Lobes : uint8_t { base = 1, gloss = 2, both = 3 };

/// Unit directions, all pointing away from the surface.
struct Incidence {
    Vec3 normal, to_viewer;
};

/// One of the ways on from a mirror or glass.
struct SpecularBranch {
    enum class Kind : uint8_t { reflected, refracted, passed };

    Kind kind;
    Vec3 travel;
    Tint share;   ///< of the flux
    float index;  ///< of the medium that it goes on in
};

/// The physics of one material.
///
/// - diffuse: Lambert.
/// - metal: GGX microfacets with height-correlated masking and Schlick's Fresnel term.
/// - plastic: a clear GGX coat over a Lambert base, which gets the light that the coat lets through both ways.
/// - retroreflector: a GGX lobe turned half round the normal, so that it points back at the source.
/// - mirror, glass, thin glass: smooth, with exact Fresnel terms; thin glass sums its inner reflections.
class Scatterer {
public:
    explicit Scatterer(const Material& material);

    bool is_specular() const { return lobes_ == Lobes{}; }
    bool has(Lobes lobe) const { return (static_cast<int>(lobes_) & static_cast<int>(lobe)) != 0; }
    float roughness() const { return roughness_; }
    /// Equal for materials whose lobe has the same shape.
    uint32_t shape_id(Lobes lobe) const;

    struct Value {
        Tint reflectance;  ///< the BRDF times the cosine towards the light, 1/sr
        float density;     ///< with which `sample` picks that direction, 1/sr
    };
    Value evaluate(Incidence at, Vec3 to_light, Lobes lobes = Lobes::both) const {
        if (type_ != MaterialType::diffuse) return evaluate_layers(at, to_light, lobes);
        const float density = std::max(0.0F, dot(at.normal, to_light)) / pi_f;
        return {{density, 0}, density};
    }

    struct Sample {
        Vec3 to_light;
        Tint weight;  ///< reflectance over density; 0 if the direction is under the surface
        float density;
    };
    Sample sample(Incidence at, Spin spin, Lobes lobes = Lobes::both) const {
        if (type_ != MaterialType::diffuse) return sample_layers(at, spin, lobes);
        const Vec3 local = cosine_direction(spin);
        return {Frame(at.normal).from_local(local), {1, 0}, local.z / pi_f};
    }

    /// What one lobe reflects of light that comes evenly from all sides.
    Tint albedo(Incidence at, Lobes lobe) const;
    /// The direction from which the glossy lobe gathers most.
    Vec3 gloss_axis(Incidence at) const;

    /// For a specular surface, met from a medium of this refractive index. Glass is entered from the air and left into
    /// it, whichever way its faces point.
    struct Branches {
        SpecularBranch reflected;
        std::optional<SpecularBranch> transmitted;
    };
    Branches branches(Incidence at, float index) const;

private:
    Value evaluate_layers(Incidence at, Vec3 to_light, Lobes lobes) const;
    Sample sample_layers(Incidence at, Spin spin, Lobes lobes) const;
    Value evaluate_gloss(Incidence at, Vec3 to_light) const;
    Vec3 sample_gloss(Incidence at, Spin spin) const;
    Tint gloss_albedo(float cosine) const;
    float gloss_chance(Incidence at, Lobes lobes) const;

    MaterialType type_;
    Lobes lobes_{};
    float roughness_, refractive_index_;
    std::array<Tint, 33> gloss_albedos_{};  ///< at even steps in the root of the cosine, which crowds them at grazing
    float mean_coat_albedo_ = 0;
};

}  // namespace echolux
