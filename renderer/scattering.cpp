#include "renderer/scattering.h"

#include <bit>

namespace echolux {
namespace {

constexpr float least_cosine = 1e-4F;

/// Smith's term as cosine * (1 + 2 Lambda), which stays finite at grazing angles.
float smith_stretch(float cosine, float roughness) {
    return std::sqrt(square(roughness) + (1 - square(roughness)) * square(cosine));
}

}  // namespace

Scatterer::Scatterer(const Material& material)
    : type_(material.type),
      physics_(physics_of(type_)),
      roughness_(std::max(material.roughness, min_roughness)),
      refractive_index_(material.refractive_index) {
    if (!has(Lobes::gloss)) return;

    constexpr int directions = 256;
    const Image<float> points = sobol_points(RandomKey(0), 0, directions, 2);
    const Image<float> turns = turns_of(points, 0);
    const int steps = gloss_albedos_.size() - 1;
    for (int step = 0; step <= steps; ++step) {
        const Incidence at{{0, 0, 1}, at_height({}, std::max(square(1.0F * step / steps), 2 * least_cosine))};
        for (int i = 0; i < directions; ++i) {
            const Tint weight =
                sample_layers(at, {turns.at(i, 0), turns.at(i, 1), points.at(i, 1)}, Lobes::gloss).weight;
            gloss_albedos_[step].colored += weight.colored / directions;
            gloss_albedos_[step].white += weight.white / directions;
        }
    }
    for (int i = 0; i < directions; ++i)
        mean_coat_albedo_ += gloss_albedo(std::sqrt((i + 0.5F) / directions)).white / directions;
}

uint32_t Scatterer::shape_id(Lobes lobe) const {
    // A coat shapes its base's light so little that all bases count as one.
    if (lobe == Lobes::base) return 0;
    return RandomKey(static_cast<int>(type_))
               .with(std::bit_cast<uint32_t>(roughness_))
               .with(std::bit_cast<uint32_t>(refractive_index_))
               .bits() |
           1;
}

Tint Scatterer::gloss_albedo(float cosine) const {
    const float position = std::sqrt(std::clamp(cosine, 0.0F, 0.99999F)) * (gloss_albedos_.size() - 1);
    const int step = static_cast<int>(position);
    const Tint low = gloss_albedos_[step] * (step + 1 - position), high = gloss_albedos_[step + 1] * (position - step);
    return {low.colored + high.colored, low.white + high.white};
}

Tint Scatterer::albedo(Incidence at, Lobes lobe) const {
    if (physics_.lobes == Lobes::base) return {1, 0};
    const Tint gloss = gloss_albedo(dot(at.normal, at.to_viewer));
    return lobe == Lobes::gloss ? gloss : Tint{1 - gloss.white, 0};
}

Vec3 Scatterer::gloss_axis(Incidence at) const {
    return physics_.points_back ? at.to_viewer : reflect(-at.to_viewer, at.normal);
}

Scatterer::Value Scatterer::evaluate_gloss(Incidence at, Vec3 to_light) const {
    const Vec3 to_viewer = physics_.points_back ? reflect(-at.to_viewer, at.normal) : at.to_viewer;
    const float light_cosine = dot(at.normal, to_light), view_cosine = dot(at.normal, to_viewer);
    const Vec3 facet = normalized(to_light + to_viewer);
    const float facets = 1 / (pi_f * square(roughness_ * (length_squared(cross(facet, at.normal)) / square(roughness_) +
                                                          square(dot(facet, at.normal)))));
    const float light_stretch = smith_stretch(light_cosine, roughness_),
                view_stretch = smith_stretch(view_cosine, roughness_);
    const float reflectance = facets * light_cosine / (2 * (view_cosine * light_stretch + light_cosine * view_stretch));

    const Tint fresnel = physics_.facet_reflectance(std::min(1.0F, dot(facet, to_light)), refractive_index_);
    return {fresnel * reflectance, facets / (2 * (view_cosine + view_stretch))};
}

/// Picks a facet in proportion to the area that the viewer sees of it: stretched to roughness 1, the mirrored
/// directions cover a spherical cap evenly (Dupuy and Benyoub 2023).
Vec3 Scatterer::sample_gloss(Incidence at, Spin spin) const {
    const Frame frame(at.normal);
    Vec3 view = frame.to_local(at.to_viewer);
    if (physics_.points_back) view = {-view.x, -view.y, view.z};
    const Vec3 stretch{roughness_, roughness_, 1};
    const Vec3 stretched_view = normalized(view * stretch);
    const Vec3 facet = normalized((cap_direction(spin, -stretched_view.z) + stretched_view) * stretch);
    return frame.from_local(reflect(-view, facet));
}

float Scatterer::gloss_chance(Incidence at, Lobes lobes) const {
    if (lobes == Lobes::base) return 0;
    if (lobes == Lobes::gloss || !has(Lobes::base)) return 1;
    return std::min(0.9F, 2 * gloss_albedo(dot(at.normal, at.to_viewer)).white);
}

Scatterer::Value Scatterer::evaluate_layers(Incidence at, Vec3 to_light, Lobes lobes) const {
    const float light_cosine = dot(at.normal, to_light), view_cosine = dot(at.normal, at.to_viewer);
    if (!(light_cosine > least_cosine && view_cosine > least_cosine)) return {};
    const float chance = gloss_chance(at, lobes);
    Value value = lobes == Lobes::base ? Value{} : evaluate_gloss(at, to_light);
    value.density = chance * value.density + (1 - chance) * light_cosine / pi_f;
    if (chance < 1) {
        const float through_coat = (1 - gloss_albedo(light_cosine).white) * (1 - gloss_albedo(view_cosine).white);
        value.reflectance.colored = through_coat / (1 - mean_coat_albedo_) * light_cosine / pi_f;
    }
    return value;
}

Scatterer::Sample Scatterer::sample_layers(Incidence at, Spin spin, Lobes lobes) const {
    const float chance = gloss_chance(at, lobes);
    const bool is_gloss = spin.level < chance;
    spin.level = is_gloss ? spin.level / chance : (spin.level - chance) / (1 - chance);
    const Vec3 to_light = is_gloss ? sample_gloss(at, spin) : Frame(at.normal).from_local(cosine_direction(spin));
    const Value value = evaluate_layers(at, to_light, lobes);
    return {to_light, value.density > 0 ? value.reflectance * (1 / value.density) : Tint{}, value.density};
}

}  // namespace echolux
