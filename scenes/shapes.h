#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <variant>
#include <vector>

#include "core/geometry.h"

namespace echolux {

/// Triangles run anticlockwise as seen from their front. Only glass and glowing surfaces tell front from back.
struct Mesh {
    std::vector<Vec3> positions_m;
    std::vector<Vec3> normals;  ///< one for each position, or none for flat faces
    std::vector<Vec2> uvs;      ///< one for each position, or none
    std::vector<std::array<uint32_t, 3>> triangles;
};

struct Sphere {
    Vec3d center_m;
    double radius_m = 1;
};

/// Objects that hold the same Mesh are instances of it, and share its memory.
using Surface = std::variant<std::shared_ptr<const Mesh>, Sphere>;

/// The corners go round the edge, with the texture's bottom left at the first.
Mesh quad_mesh(const std::array<Vec3, 4>& corners_m);

/// Each face carries the whole texture.
Mesh box_mesh(Vec3 center_m, Vec3 size_m);

}  // namespace echolux
