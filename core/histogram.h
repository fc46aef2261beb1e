#pragma once

#include <array>
#include <span>

#include "core/transient.h"

namespace echolux {

/// Bin k holds the energy whose path lies from start_m + k * width_m up to the next bin's start.
struct Binning {
    double width_m = 0.015;
    double start_m = 0;
};

/// Adds one pixel's impulse response, each layer times its weight, to `bins`. Light outside them is dropped.
void add_histogram(const Light& light, size_t pixel, Binning binning, std::span<float> bins,
                   std::array<float, layer_count> layer_weights = {1, 1, 1});

/// The path by which all the light has arrived.
double last_arrival_m(const Light& light);

}  // namespace echolux
