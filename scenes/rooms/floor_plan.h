#pragma once

#include <vector>

#include "scenes/rooms/block.h"
#include "scenes/rooms/room_kinds.h"
#include "scenes/shapes.h"

namespace echolux {

inline constexpr double wall_thickness_m = 0.1, skirting_thickness_m = 0.012, skirting_height_m = 0.09;

struct Wall {
    Block block;                    ///< faces the room
    std::vector<Opening> openings;  ///< from left to right

    /// A block with its back that far from the wall's face; `along_m` is measured from the wall's middle.
    Block against(double along_m, double up_m, Vec3d size_m, double gap_m) const {
        return block.nested({along_m, up_m, (wall_thickness_m + size_m.z) / 2 + gap_m}, size_m);
    }
};

/// The shell of a room, whose floor is at y = 0.
struct FloorPlan {
    double height_m = 0;
    std::vector<Vec3d> corners_m;
    std::vector<Wall> walls;       ///< wall n runs from corner n to the next
    std::vector<Wall> hall_walls;  ///< of the hall behind an open doorway
    Extent extent;                 ///< of the corners

    static FloorPlan draw(const RoomKind& kind, Dice& dice);

    bool contains(Vec3d point_m) const;
    Vec3d draw_point(Dice& dice) const { return dice.between(extent.low, extent.high); }
    /// A long wall is likelier than a short one.
    size_t draw_wall(Dice& dice) const;
    /// Closes off the space behind a doorway in that wall.
    void add_hall(const Wall& wall, double depth_m);
};

}  // namespace echolux
