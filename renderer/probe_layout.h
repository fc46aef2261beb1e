#pragma once

#include "core/transient.h"
#include "renderer/probe_spacing.h"

namespace echolux {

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
