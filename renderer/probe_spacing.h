#pragma once

#include "renderer/blend_weights.h"
#include "renderer/gather.h"

namespace echolux {

/// A patch that needs indirect light.
struct Site {
    uint32_t return_index;
    Launch launch;           ///< near its middle
    Vec3 position, normal;   ///< its means
    float share;             ///< of its pixel's response
    float sharp_irradiance;  ///< over its whole pixel, W/m^2
};

/// The distances and angles at which one probe should follow another.
struct Spacing {
    float per_clearance;        ///< towards a nearby surface, as a share of the distance to it
    float sideways;             ///< how much a surface that is slid along counts, against one that is approached
    float least_rad, most_rad;  ///< as seen from the lens
    float turn_rad;             ///< of the normal

    /// Blending errs as the spacing squared, and so keeps pace with the noise.
    explicit Spacing(double effort) {
        const auto scale = static_cast<float>(std::pow(effort, -0.25));
        per_clearance = 0.035F * scale;
        sideways = 0.2F;
        least_rad = 0.004F * scale;
        most_rad = std::min(0.028F * scale, 0.2F);
        turn_rad = std::min(0.3F * scale, 0.8F);
    }
};

/// What decides whether two sites may share light.
struct ProbePlace {
    Vec3 position, normal, gloss_axis;
    uint32_t kind;

    explicit ProbePlace(const Site& site) : position(site.position), normal(site.normal) {
        const Launch& launch = site.launch;
        const Scatterer& scatterer = launch.surface.scatterer();
        if (launch.lobe == Lobes::gloss) {
            gloss_axis = scatterer.gloss_axis(launch.surface.incidence()) / (2 * scatterer.roughness());
        }
        kind = scatterer.shape_id(launch.lobe) * 256 + launch.bounces;
    }
};

/// A site chosen as a probe, with the spacing that its surroundings call for.
struct Probe {
    ProbePlace place;
    std::array<Vec3, 3> spacings_per_m;  ///< a symmetric matrix: it turns a step into probe spacings
    float spacings_per_rad;
    float widest_m;
    SurfacePoint surface;
    uint32_t site;

    Vec3 in_spacings(Vec3 step_m) const {
        return {dot(spacings_per_m[0], step_m), dot(spacings_per_m[1], step_m), dot(spacings_per_m[2], step_m)};
    }
    ProbeOffset offset(const ProbePlace& from, const ProbePlace& to) const {
        return {in_spacings(to.position - from.position), (to.normal - from.normal) * spacings_per_rad,
                (to.gloss_axis - from.gloss_axis) * spacings_per_rad};
    }
};

/// The part of what a surface reflects that a glossy lobe carries: on plastic, too little to deserve many probes.
float lobe_share(const Launch& launch);

/// Feels out the surfaces around a site. Light changes at the rate 1 / distance on moving towards one, and much more
/// slowly along it, so probes may stand far apart along a crease.
Probe make_probe(const Stage& stage, const Site& site, uint32_t index, const Spacing& spacing, RandomKey key);

}  // namespace echolux
