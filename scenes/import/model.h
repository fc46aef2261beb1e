#pragma once

#include <filesystem>
#include <vector>

#include "scenes/scene.h"

namespace echolux {

/// The meshes of a model file, each with its own material. `face_normals` drops the file's smooth normals.
std::vector<Part> load_model(const std::filesystem::path& path, bool face_normals);

}  // namespace echolux
