#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>

#include "camera_models/camera.h"

namespace echolux {

/// Images of numbers in a user's file, read one frame at a time.
struct Frames {
    size_t count = 0;
    int channels = 0, width = 0, height = 0;
    /// Fills [channel][row][column].
    std::function<void(size_t frame, std::span<float> values)> read;
    std::string name, format;  ///< in an HDF5 file: the array's name, and the file's format if it is one of ours

    size_t frame_size() const { return static_cast<size_t>(channels) * width * height; }
};

/// A camera's raw frames: the array `raw` (or the only array) of an HDF5 file, a .npy file, or one of FLAT's
/// headerless files. An array is [frame,] channel, row, column, or has its channels last.
Frames open_raw_frames(const std::filesystem::path& path, const Camera& camera);

/// [frame,] row, column: a .npy file, or the first of `names` that an HDF5 file has, or else its only array.
Frames open_images(const std::filesystem::path& path, std::span<const std::string> names);

}  // namespace echolux
