#pragma once

#include <assimp/scene.h>

#include <optional>
#include <vector>

#include "scenes/import/assets.h"

namespace echolux {

/// One part for each material of a model file, in metres with y up as far as the file says. Nothing is moved.
std::vector<Part> load_model(const ModelRequest& request, Assets& assets);

/// An OBJ file of triangles alone, read several times faster than by Assimp and with its vertices still shared.
/// Nothing for a file that has polygons, materials that are wanted, or a fault for Assimp to name.
std::optional<Mesh> read_bare_obj(const ModelRequest& request);

/// The nearest of our materials to one of a model's.
Material convert_material(const aiMaterial& source, const aiScene& model, const std::filesystem::path& path,
                          Assets& assets);

}  // namespace echolux
