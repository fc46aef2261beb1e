#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "camera_models/disparity/options.h"
#include "core/lens.h"
#include "core/light_field.h"

namespace echolux {

/// A light field from outside: an HCI benchmark folder, or a folder of numbered pictures.
struct ViewFolder {
    Views views;                ///< the grid's baseline is 0 without a parameters.cfg
    Image<float> disparity_px;  ///< the centre view's truth, or empty
    // The centre view's, from parameters.cfg:
    std::optional<Lens> lens;
    std::optional<Transform> world_from_camera;
    std::optional<DisparityRange> range;
};

/// Where the folder has the true disparity, if it has it.
std::filesystem::path truth_path(const std::filesystem::path& folder);

/// Whether this is a folder with numbered pictures directly in it.
bool is_view_folder(const std::filesystem::path& path);

/// The files that `read_view_folder` reads.
std::vector<std::filesystem::path> view_folder_files(const std::filesystem::path& folder);

/// Takes input_Cam000.png, NAME_ROW_COLUMN.png or any other numbering, row by row. docs/exchange.md has the rules.
ViewFolder read_view_folder(const std::filesystem::path& folder);

}  // namespace echolux
