#include "scenes/rooms/block.h"

namespace echolux {

Transform Block::world_from_block() const {
    const double cosine = std::cos(yaw_rad), sine = std::sin(yaw_rad);
    return {{cosine, 0, -sine}, {0, 1, 0}, {sine, 0, cosine}, base_m};
}

Block Block::nested(Vec3d at_m, Vec3d other_size_m, double turn_rad) const {
    return {world_from_block().point(at_m), yaw_rad + turn_rad, other_size_m};
}

bool Block::overlaps(const Block& other) const {
    constexpr double touch_m = 1e-6;
    const Vec3d apart = other.center_m() - center_m();
    if (std::abs(apart.y) + touch_m > (size_m.y + other.size_m.y) / 2) return false;
    // Two rectangles are clear of each other exactly when their shadows on some side's direction are.
    const Transform mine = world_from_block(), theirs = other.world_from_block();
    return std::ranges::all_of(std::array{mine.x_axis, mine.z_axis, theirs.x_axis, theirs.z_axis}, [&](Vec3d axis) {
        const auto shadow = [&](const Transform& frame, Vec3d size) {
            return std::abs(dot(frame.x_axis, axis)) * size.x + std::abs(dot(frame.z_axis, axis)) * size.z;
        };
        return std::abs(dot(apart, axis)) + touch_m < (shadow(mine, size_m) + shadow(theirs, other.size_m)) / 2;
    });
}

double Block::distance_along(Vec3d origin_m, Vec3d direction) const {
    const Transform frame = world_from_block();
    double enter_m = 0, leave_m = HUGE_VAL;
    for (const auto& [axis, size] :
         {std::pair{frame.x_axis, size_m.x}, {frame.y_axis, size_m.y}, {frame.z_axis, size_m.z}}) {
        const double to_middle = dot(center_m() - origin_m, axis), pace = dot(direction, axis);
        const double one = (to_middle - size / 2) / pace, other = (to_middle + size / 2) / pace;
        enter_m = std::max(enter_m, std::min(one, other));
        leave_m = std::min(leave_m, std::max(one, other));
    }
    return enter_m <= leave_m ? enter_m : HUGE_VAL;
}

}  // namespace echolux
