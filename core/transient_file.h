#pragma once

#include <filesystem>

#include "core/file_formats.h"
#include "core/output_file.h"
#include "core/transient.h"

namespace echolux {

// What a file may hold, and so what is accepted from other programs.
inline constexpr double min_bin_width_m = 1e-5, max_bin_width_m = 1000;
inline constexpr int max_path_bins = 1 << 20;  ///< in an echo's delay, and in a probe's histogram
inline constexpr double max_stored_light = 1e20;

/// Writes and commits the file, laid out as docs/formats.md says.
void save_transient(const Transient& transient, OutputFile& output);

/// Throws an InputError for a file that is damaged or is not a transient.
Transient load_transient(const std::filesystem::path& path);

}  // namespace echolux
