#pragma once

#include <filesystem>

#include "core/light_field.h"

namespace echolux {

/// Refuses views whose pictures show that they do not go row by row from the top left camera.
/// `true_disparity_px` may be empty.
void check_view_order(const std::filesystem::path& folder, const Views& views, const Image<float>& true_disparity_px);

}  // namespace echolux
