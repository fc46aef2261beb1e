#pragma once

#include <filesystem>
#include <string>

namespace echolux {

/// Whether the file begins as HDF5 files do. Throws an InputError if it cannot be read.
bool is_hdf5(const std::filesystem::path& path);

/// The format that one of our HDF5 files names, or nothing for any other file.
std::string format_of(const std::filesystem::path& path);

}  // namespace echolux
