#pragma once

#include <filesystem>

#include "camera_models/camera.h"
#include "core/transient.h"

namespace echolux {

/// A transient's file, or a folder of views as a transient that holds only their light field.
Transient load_source(const std::filesystem::path& path);

/// The light field that was rendered for this camera's lens, baseline and focus, with at least its views. Pictures
/// keep their own geometry, and so suit any camera. Throws an InputError if there is none.
const LightField& light_field_for(const Transient& transient, const Camera& camera);

}  // namespace echolux
