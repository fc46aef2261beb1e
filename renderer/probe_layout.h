#pragma once

#include "core/transient.h"
#include "renderer/gather.h"

namespace echolux {

/// A patch that needs indirect light.
struct Site {
    uint32_t return_index;
    Launch launch;           ///< near its middle
    Vec3 position, normal;   ///< its means
    float share;             ///< of its pixel's response
    float sharp_irradiance;  ///< W/m^2
};

/// The sites of an image, by pixel.
struct Sites {
    std::vector<uint32_t> first{0};
    std::vector<Site> all;
};

struct ProbeLayout {
    std::vector<Launch> probes;
    Links links;
};

/// Picks sites to be probes, close together where other surfaces are near or the normal turns, and links every site
/// to a few that it can see. Their spacing shrinks as `effort` grows, so that the bias of sharing vanishes.
ProbeLayout lay_out_probes(const Stage& stage, const Sites& sites, size_t return_count, double effort, RandomKey key);

}  // namespace echolux
