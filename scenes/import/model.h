#pragma once

#include <optional>
#include <vector>

#include "scenes/import/assets.h"

struct aiMaterial;  // NOLINT(readability-identifier-naming)
struct aiScene;     // NOLINT(readability-identifier-naming)

namespace echolux {

inline constexpr size_t max_model_bytes = size_t{4} << 30;

/// Refuses a model of over 50 million triangles.
void require_triangle_count(size_t count, const std::filesystem::path& path);

/// One part for each material of a model file, in metres with y up as far as the file says. Nothing is moved.
std::vector<Part> load_model(const ModelRequest& request, Assets& assets);

/// An OBJ file of triangles alone, read several times faster than by Assimp and with its vertices still shared.
/// Nothing for a file that has polygons, materials that are wanted, or a fault for Assimp to name.
std::optional<Mesh> read_bare_obj(std::string_view text, const ModelRequest& request);

/// The picture that a model names. Null, with a warning, if it is missing.
std::shared_ptr<const Texture> texture_of_model(const std::string& name, const std::filesystem::path& path,
                                                Assets& assets);

/// The nearest of our materials to one of a model's.
Material convert_material(const aiMaterial& source, const aiScene& model, const std::filesystem::path& path,
                          Assets& assets);

}  // namespace echolux
