#include "renderer/materials.h"

#include "renderer/directions.h"

namespace echolux {
namespace {

using Kind = SpecularBranch::Kind;

/// Unpolarised. `ratio` is the refractive index before the surface over that behind it.
float fresnel_reflectance(float cosine, float ratio) {
    const float behind_squared = 1 - square(ratio) * (1 - square(cosine));
    if (behind_squared <= 0) return 1;
    const float behind = std::sqrt(behind_squared);
    return (square((ratio * cosine - behind) / (ratio * cosine + behind)) +
            square((cosine - ratio * behind) / (cosine + ratio * behind))) /
           2;
}

Tint clear_coat(float cosine, float own_index) { return {0, fresnel_reflectance(cosine, 1 / own_index)}; }

/// Schlick's Fresnel term: a metal turns white at grazing angles.
Tint conductor(float cosine, float /*own_index*/) {
    const float white = square(square(1 - cosine)) * (1 - cosine);
    return {1 - white, white};
}

Tint own_color(float /*cosine*/, float /*own_index*/) { return {1, 0}; }

SpecularBranch reflection(Incidence at, Tint share, float index) {
    return {Kind::reflected, reflect(-at.to_viewer, at.normal), share, index};
}

SpecularBranches mirror(Incidence at, float index_before, float /*own_index*/) {
    return {reflection(at, {1, 0}, index_before), {}};
}

/// Entered from the air and left into it, whichever way its faces point.
SpecularBranches glass(Incidence at, float index_before, float own_index) {
    const float index_after = index_before == 1 ? own_index : 1, ratio = index_before / index_after;
    const float reflected = fresnel_reflectance(dot(at.normal, at.to_viewer), ratio);
    SpecularBranches branches{reflection(at, {0, reflected}, index_before), {}};
    if (reflected < 1)
        branches.transmitted = {
            Kind::refracted, refract(-at.to_viewer, at.normal, ratio), {1 - reflected, 0}, index_after};
    return branches;
}

/// Both faces of a pane, with the reflections between them summed.
SpecularBranches thin_glass(Incidence at, float index_before, float own_index) {
    const float one_face = fresnel_reflectance(dot(at.normal, at.to_viewer), index_before / own_index);
    const float reflected = 2 * one_face / (1 + one_face);
    return {reflection(at, {0, reflected}, index_before),
            SpecularBranch{Kind::passed, -at.to_viewer, {1 - reflected, 0}, index_before}};
}

}  // namespace

MaterialPhysics physics_of(MaterialType type) {
    switch (type) {
        case MaterialType::diffuse:
            return {Lobes::base};
        case MaterialType::plastic:
            return {Lobes::both, clear_coat};
        case MaterialType::metal:
            return {Lobes::gloss, conductor};
        case MaterialType::retroreflector:
            return {Lobes::gloss, own_color, true};
        case MaterialType::mirror:
            return {.branches = mirror};
        case MaterialType::glass:
            return {.branches = glass};
        case MaterialType::thin_glass:
            return {.branches = thin_glass};
    }
    __builtin_unreachable();
}

}  // namespace echolux
