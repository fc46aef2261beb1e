#pragma once

#include <span>

#include "camera_models/tof/signal.h"

namespace echolux {

// The ways from a Light to a Signal, besides phasors.

struct SignalSum {
    LayerWeights weights;
    Signal* signal;
};

/// Fills all planes but the ambient one.
void reduce_with_tables(const Coding& coding, const Light& light, std::span<const SignalSum> sums);

/// Fills every plane.
void reduce_to_zones(const Spad& spad, const Lens& zone_lens, const Light& light, const Lens& light_lens,
                     std::span<const SignalSum> sums);

}  // namespace echolux
