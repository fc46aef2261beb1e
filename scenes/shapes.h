#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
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

    /// Adds a copy of `other`, which must have normals and uvs where this has them. Its front stays its front.
    void append(const Mesh& other, const Transform& this_from_other = {});
    /// Cuts a polygon, convex or not, into triangles. The corners index the positions, and are used up.
    void add_polygon(std::vector<uint32_t>& corners);
    /// Drops triangles with no area, and normals if any is unusable. False if a position is not a finite point.
    bool repair();
};

/// An axis-aligned box, empty until it includes a point.
struct Extent {
    Vec3d low{HUGE_VAL, HUGE_VAL, HUGE_VAL}, high = -low;

    void include(Vec3d point);
    bool empty() const { return low.x > high.x; }
    Vec3d center() const { return (low + high) / 2; }
    Vec3d size() const { return high - low; }
    /// Takes the cube from -1 to 1 to it.
    Transform box() const { return Transform::translation(center()) * Transform::scaling(size() / 2); }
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

/// A box with normals, whose edges are rounded to that radius. Its uvs are in metres.
Mesh slab_mesh(Vec3 center_m, Vec3 size_m, float round_m = 0);

/// A hole along z through a slab, measured from its corner of least x and y.
struct Opening {
    float left_m, bottom_m, width_m, height_m;
};

/// The openings come from left to right, and none is above another.
Mesh pierced_slab_mesh(Vec3 center_m, Vec3 size_m, std::span<const Opening> openings);

/// An outline of (radius, height) turned about the y axis, with its front on the right of the outline's way: outside,
/// for one that rises. Gentle bends are shaded smoothly and sharp ones stay sharp. Its uvs are in metres.
Mesh turned_mesh(std::span<const Vec2> outline_m, int sides);

/// A turn that takes the y axis to that direction.
Transform y_axis_along(Vec3d direction);

}  // namespace echolux
