#pragma once

#include "core/image.h"
#include "core/lens.h"

namespace echolux {

// The pixels that a depth camera finds hard. Samples offer these masks as fields, and `evaluate` scores by them.
// Raw frames are [channel][row][column].

/// Both sides of each step in depth, and of each outline against nothing. Creases and steep planes are not steps.
Image<uint8_t> edge_mask(std::span<const float> z_m, const Lens& lens);

/// Where indirect light changes the channels by over half of the direct light's amplitude.
Image<uint8_t> multipath_mask(std::span<const float> raw_clean, std::span<const float> raw_direct, const Lens& lens);

/// For even phase steps, the modulation's amplitude, as a root mean square over the frequencies. What three or more
/// channels share is left out, since that is ambient light and offsets.
Image<float> amplitude(std::span<const float> raw, int width, int height);

}  // namespace echolux
