#pragma once

#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

namespace echolux {

/// The files in a folder and below it with one of these extensions, in any letter case, sorted. Hidden files and
/// folders are passed over.
std::vector<std::filesystem::path> files_under(const std::filesystem::path& folder,
                                               std::span<const std::string_view> extensions);

/// The same without the folders below.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder,
                                            std::span<const std::string_view> extensions);

/// These files, with each folder replaced by the HDF5 files directly in it, in the order of their file names.
std::vector<std::filesystem::path> list_hdf5_files(std::span<const std::filesystem::path> files_or_folders);

/// The same, with folders of views too: such a folder stands for itself, and one that holds several for those.
std::vector<std::filesystem::path> list_sources(std::span<const std::filesystem::path> files_or_folders);

/// With its parents. Throws an InputError if that is not possible.
void make_folder(const std::filesystem::path& folder);

}  // namespace echolux
