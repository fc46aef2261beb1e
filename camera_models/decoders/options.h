#pragma once

#include <string_view>

#include "core/config.h"

namespace echolux {

struct Camera;

struct DecoderOptions {
    /// Chooses the decoder that suits the camera, unless `decoder` names one.
    static DecoderOptions from_config(const Config& decoder, const Camera& camera);

    std::string_view type;
    double max_range_m = 0;  ///< how far unwrapping looks
    double min_z_m = 0, max_z_m = 0;
    double min_amplitude_dn = 0;
    bool bilateral_filter = true, edge_filter = true;
};

}  // namespace echolux
