#pragma once

#include <filesystem>
#include <string>

#include "scenes/shapes.h"

namespace echolux {

struct PlyModel {
    Mesh mesh;
    std::string texture;  ///< the picture that its header names, if any
    bool has_vertex_colours = false;
};

/// Assimp's reader hangs on a PLY file that is cut short, and crashes on most other damage. This one refuses any file
/// whose body is not exactly what its header declares.
PlyModel read_ply(const std::filesystem::path& path);

}  // namespace echolux
