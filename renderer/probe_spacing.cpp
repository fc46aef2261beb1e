#include "renderer/probe_spacing.h"

namespace echolux {
namespace {

constexpr int feelers = 32;

/// How much closer probes should stand for the indirect light's part in a site's signal, as its feelers guess it.
float crowding(const Stage& stage, const Site& site, std::span<const SurfacePoint> hits) {
    constexpr float typical_share = 0.25F;
    float indirect = 0;
    for (const SurfacePoint& hit : hits) {
        for (const Source& source : stage.sources) {
            const Arrival arrival = source.shine_on(hit.position);
            indirect +=
                hit.infrared * arrival.irradiance * std::max(0.0F, dot(arrival.to_light, hit.face_normal)) / feelers;
        }
    }
    // In the emitter's shadow range means little, so it earns no more probes than a typical place.
    if (site.sharp_irradiance == 0) return 1;
    return std::pow(std::clamp(indirect / (indirect + site.sharp_irradiance) / typical_share, 0.3F, 4.0F), 0.35F);
}

}  // namespace

float lobe_share(const Launch& launch) {
    const SurfacePoint& surface = launch.surface;
    if (launch.lobe == Lobes::base || !surface.scatterer().has(Lobes::base)) return 1;
    const auto albedo = [&](Lobes lobe) {
        return surface.scatterer().albedo(surface.incidence(), lobe).of(surface.infrared);
    };
    return albedo(Lobes::gloss) / (albedo(Lobes::gloss) + albedo(Lobes::base));
}

Probe make_probe(const Stage& stage, const Site& site, uint32_t index, const Spacing& spacing, RandomKey key) {
    const Launch& launch = site.launch;
    const SurfacePoint& surface = launch.surface;
    const std::vector<SurfacePoint> hits = feel_around(stage, launch, feelers, key);

    const float sharpness = launch.lobe == Lobes::gloss ? std::min(1.0F, 3 * surface.scatterer().roughness()) : 1;
    const float closer = crowding(stage, site, hits) * std::sqrt(lobe_share(launch));
    const float least_m = spacing.least_rad * launch.range_m;
    std::array<Vec3, 3> rates{};
    float even_rate = closer / (spacing.most_rad * launch.range_m);
    for (const SurfacePoint& hit : hits) {
        const float step_m = spacing.per_clearance * sharpness * length(hit.position - surface.position);
        const float rate = closer / (feelers * std::max(step_m, least_m / 2));
        const Vec3 n = hit.face_normal;
        rates = {rates[0] + n * (n.x * rate), rates[1] + n * (n.y * rate), rates[2] + n * (n.z * rate)};
        even_rate += spacing.sideways * (launch.lobe == Lobes::gloss ? 2 : 1) * rate;
    }
    // A step off the surface may cross into another room, which the feelers cannot know.
    const Vec3 n = surface.face_normal;
    rates = {rates[0] + n * (n.x * even_rate) + Vec3{even_rate, 0, 0},
             rates[1] + n * (n.y * even_rate) + Vec3{0, even_rate, 0},
             rates[2] + n * (n.z * even_rate) + Vec3{0, 0, even_rate}};
    ProbePlace place(site);
    place.position = surface.position;
    place.normal = surface.normal;
    return {place, rates, closer / spacing.turn_rad, 1 / even_rate, surface, index};
}

}  // namespace echolux
