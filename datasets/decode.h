#pragma once

#include "camera_models/camera.h"
#include "core/output_file.h"
#include "core/progress.h"

namespace echolux {

/// Runs the camera's decoder on a file of raw frames, and writes and commits a dataset with `decoded_z_m`. It uses
/// the lens and the emitter that a dataset records, and otherwise the camera's.
void decode_file(const std::filesystem::path& input, Camera camera, OutputFile& output,
                 const ProgressListener& listener = {});

/// Whether this is a folder, which can only be one of views, or a light-field camera's dataset.
bool holds_light_fields(const std::filesystem::path& input);

/// The same for such an input, writing `decoded_disparity_px`. The camera is by default the dataset's own.
void decode_light_fields(const std::filesystem::path& input, const std::optional<Camera>& camera, OutputFile& output,
                         const ProgressListener& listener = {});

}  // namespace echolux
