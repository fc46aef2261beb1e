#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "camera_models/disparity/options.h"
#include "core/lens.h"
#include "core/light_field.h"

namespace echolux {

/// What the HCI benchmark's parameters.cfg says, in our units and frames.
struct HciParameters {
    static HciParameters load(const std::filesystem::path& path);
    std::string to_text(std::string_view scene) const;

    ViewGrid grid;  ///< of any size, even or odd
    Lens lens;
    Transform world_from_camera;
    std::optional<DisparityRange> range;
};

/// A grey PFM file.
Image<float> load_pfm(const std::filesystem::path& path);
std::string pfm_bytes(const Image<float>& image, int plane = 0);

}  // namespace echolux
