#pragma once

#include "camera_models/files/raw_frames.h"

namespace echolux {

/// What `open_sensor_images` reads, for choosing among the files of a folder.
inline constexpr std::string_view sensor_image_extensions[] = {".png", ".jpg", ".jpeg", ".raw", ".npy", ".h5", ".hdf5"};

/// The images of a lenslet camera's sensor in some files, in the camera's counts.
struct SensorImages {
    std::string name;  ///< for messages
    Frames frames;
    bool has_lost_noise = false;  ///< some are JPEG, or have fewer bits than the ADC
};

/// Each file is a PNG or JPEG picture, a headerless `.raw` of the camera's `sensor_px`, or what `open_images` reads.
SensorImages open_sensor_images(std::span<const std::filesystem::path> files, const Camera& camera,
                                std::span<const std::string> names);

}  // namespace echolux
