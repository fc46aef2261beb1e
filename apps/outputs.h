#pragma once

#include <filesystem>
#include <initializer_list>
#include <span>
#include <string_view>

namespace echolux {

/// Stands for an HDF5 file that is not one of ours.
inline constexpr std::string_view other_hdf5 = "HDF5 file";

/// Refuses an output that would replace one of the inputs, or a file of a kind that the command does not write, as
/// "-o renders/*.h5" would. A kind is one of our HDF5 formats, `other_hdf5`, or an extension such as ".png".
void guard_output(const std::filesystem::path& output, std::initializer_list<std::string_view> kinds,
                  std::span<const std::filesystem::path> inputs);

/// The same for a PNG picture, which must not be named as another kind of picture either.
void guard_picture(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs);

}  // namespace echolux
