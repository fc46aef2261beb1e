#pragma once

#include <filesystem>
#include <span>

#include "datasets/figures/figure.h"

namespace echolux {

/// One sample's raw channels, amplitude, true and decoded depth, and error: those that the file holds.
Figure preview_dataset(const std::filesystem::path& path, size_t sample);

/// The light's totals, slices of its flight, and these pixels' impulse responses; by default, three along a diagonal.
Figure preview_transient(const std::filesystem::path& path, std::vector<Vec2> pixels);

}  // namespace echolux
