#include "scenes/rooms/floor_plan.h"

#include "core/constants.h"

namespace echolux {
namespace {

/// Cuts into some corners of a rectangle: a pillar, a slanted wall, or a bite that leaves an L, T or Z.
std::vector<Vec3d> cut_corners(const std::array<Vec3d, 4>& rectangle, Dice& dice) {
    std::vector<Vec3d> corners;
    for (size_t index = 0; index < rectangle.size(); ++index) {
        const Vec3d corner = rectangle[index];
        const Vec3d to_last = rectangle[(index + 3) % 4] - corner, to_next = rectangle[(index + 1) % 4] - corner;
        const Vec3d back = to_last * dice.between(0.08, 0.3), on = to_next * dice.between(0.08, 0.3);
        const double luck = dice.between(0, 1);
        if (luck < 0.16) {
            corners.insert(corners.end(), {corner + back, corner + back + on, corner + on});
        } else if (luck < 0.2) {
            corners.insert(corners.end(), {corner + back, corner + on});
        } else {
            corners.push_back(corner);
        }
    }
    return corners;
}

bool juts_in(const std::vector<Vec3d>& corners, size_t index) {
    const auto at = [&](size_t step) { return corners[(index + step) % corners.size()]; };
    return cross(at(0) - at(corners.size() - 1), at(1) - at(0)).y > 0;
}

/// Walls run on past the room's corners so that no light gets between them, and share a corner that juts in.
Wall wall_from(const std::vector<Vec3d>& corners, size_t index, double height_m) {
    Vec3d from = corners[index], to = corners[(index + 1) % corners.size()];
    const Vec3d step = normalized(to - from) * wall_thickness_m;
    from += juts_in(corners, index) ? step : -step;
    if (!juts_in(corners, index + 1)) to += step;
    const Block face{(from + to) / 2, std::atan2(-step.z, step.x)};
    return {face.nested({0, 0, -wall_thickness_m / 2}, {length(to - from), height_m, wall_thickness_m})};
}

}  // namespace

FloorPlan FloorPlan::draw(const RoomKind& kind, Dice& dice) {
    const Vec3d across{dice.within(kind.width_m) / 2, 0, 0};
    const double skew_rad = kind.plan == RoomKind::Plan::wedge ? radians(dice.between(-35, 35)) : 0;
    const Vec3d deep = Vec3d{std::sin(skew_rad), 0, std::cos(skew_rad)} * (dice.within(kind.depth_m) / 2);
    const std::array rectangle{-across - deep, across - deep, across + deep, deep - across};
    FloorPlan plan{.height_m = dice.count(245, 300) / 100.0, .corners_m = {rectangle.begin(), rectangle.end()}};
    if (kind.plan == RoomKind::Plan::dwelling) plan.corners_m = cut_corners(rectangle, dice);
    for (size_t index = 0; index < plan.corners_m.size(); ++index) {
        plan.walls.push_back(wall_from(plan.corners_m, index, plan.height_m));
        plan.extent.include(plan.corners_m[index]);
    }
    return plan;
}

bool FloorPlan::contains(Vec3d point_m) const {
    bool inside = false;  // flips at each wall that a line from the point along +x crosses
    Vec3d from = corners_m.back();
    for (const Vec3d to : corners_m) {
        if ((from.z > point_m.z) != (to.z > point_m.z)) {
            inside ^= point_m.x < std::lerp(from.x, to.x, (point_m.z - from.z) / (to.z - from.z));
        }
        from = to;
    }
    return inside;
}

size_t FloorPlan::draw_wall(Dice& dice) const {
    const double longest_m = length(extent.size());
    while (true) {
        const size_t index = dice.count(0, walls.size() - 1);
        if (dice.chance(walls[index].block.size_m.x / longest_m)) return index;
    }
}

void FloorPlan::add_hall(const Wall& wall, double depth_m) {
    const Block& block = wall.block;
    const double far_m = -depth_m - wall_thickness_m, end_m = (block.size_m.x - wall_thickness_m) / 2;
    hall_walls.push_back({block.nested({0, 0, far_m}, block.size_m)});
    for (const double side : {-1, 1}) {
        hall_walls.push_back(
            {block.nested({side * end_m, 0, far_m / 2}, {depth_m, height_m, wall_thickness_m}, -side * pi / 2)});
    }
}

}  // namespace echolux
