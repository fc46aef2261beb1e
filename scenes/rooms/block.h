#pragma once

#include "core/geometry.h"

namespace echolux {

/// An upright box: the space that something takes up. Its own frame has y up from its base and +z to its front.
struct Block {
    Vec3d base_m;  ///< the middle of its underside
    double yaw_rad = 0;
    Vec3d size_m;

    Transform world_from_block() const;
    Vec3d center_m() const { return base_m + Vec3d{0, size_m.y / 2, 0}; }
    /// Another block, whose base and yaw are given in this one's frame.
    Block nested(Vec3d at_m, Vec3d other_size_m, double turn_rad = 0) const;
    /// Wider and deeper by that much on every side.
    Block widened(double margin_m) const { return {base_m, yaw_rad, size_m + Vec3d{2, 0, 2} * margin_m}; }

    /// Blocks that only touch do not overlap.
    bool overlaps(const Block& other) const;
    /// How far a ray travels before it enters, or infinity.
    double distance_along(Vec3d origin_m, Vec3d direction) const;
};

}  // namespace echolux
