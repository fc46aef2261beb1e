#pragma once

#include <array>

#include "camera_models/sensor/readout.h"

namespace echolux {

/// A run of one-tap pixels behind two colour filters in turn. Each pair is for its first pixel and its second.
struct MosaicReadout {
    const Sensor& sensor;
    float offset_dn = 0;
    std::array<float, 2> white_e{}, gain_dn_e{}, read_noise_e{};
};

/// A pixel collects `light` times `share` times `white_e` electrons. Its noise is named as for a `Readout`.
void read_out(const MosaicReadout& readout, std::span<const float> light, std::span<const float> share, RandomKey key,
              size_t first_pixel, const RawOutput& out);

}  // namespace echolux
