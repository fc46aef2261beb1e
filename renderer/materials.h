#pragma once

#include <optional>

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

struct SpecularBranches {
    SpecularBranch reflected;
    std::optional<SpecularBranch> transmitted;
};

/// What sets one type of material apart. A rough one has lobes: a Lambert base, GGX facets, or facets that coat a base.
/// A smooth one has branches.
struct MaterialPhysics {
    Lobes lobes{};
    Tint (*facet_reflectance)(float cosine, float own_index) = nullptr;
    bool points_back = false;  ///< the highlight is turned half round the normal, towards the source
    SpecularBranches (*branches)(Incidence at, float index_before, float own_index) = nullptr;
};

MaterialPhysics physics_of(MaterialType type);

}  // namespace echolux
