#pragma once

#include <vector>

#include "camera_models/tof/code.h"

namespace echolux {

/// A periodic function as the real part of the sum of harmonics[n] * exp(2 pi i n t), with t in periods.
using Harmonics = std::vector<Complex>;

/// What a `code` block gives at one frequency.
struct CodeShapes {
    /// One correlation, which the phases then step, or one for each channel.
    std::vector<Harmonics> correlations;
    std::vector<double> ambient_weights;
};

/// Reads the kind of code and correlates its light with its demodulations. It sets the members of `coding` that
/// describe the light and the taps.
CodeShapes read_code_shapes(const Config& camera, const std::vector<double>& frequencies_hz, size_t index,
                            Coding& coding);

}  // namespace echolux
