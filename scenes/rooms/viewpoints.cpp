#include "scenes/rooms/viewpoints.h"

#include <set>

#include "core/constants.h"
#include "core/error.h"
#include "core/lens.h"

namespace echolux {
namespace {

constexpr double carried_clearance_m = 0.3, mounted_clearance_m = 0.1;

Vec3d draw_target(const RoomKind& kind, const Layout& layout, Dice& dice) {
    std::vector<Vec3d> targets;
    for (const Item& item : layout.items) {
        const bool is_notable = !item.is_in_wall && length(item.size_m) > 0.9 && item.block.base_m.y < 1.5;
        if (kind.has_mounted_camera ? item.kind->name == kind.centrepiece : is_notable)
            targets.push_back(item.block.center_m());
    }
    if (kind.plan == RoomKind::Plan::wedge || targets.empty()) targets = layout.plan.corners_m;
    const Vec3d target = dice.pick(targets);
    return Vec3d{target.x, std::max(target.y, 0.7), target.z} + dice.between({-0.4, -0.2, -0.4}, {0.4, 0.4, 0.4});
}

CameraPath propose(const RoomKind& kind, const Layout& layout, double half_span_s, Dice& dice) {
    const FloorPlan& plan = layout.plan;
    CameraPath path;
    // A long sequence is taken slowly, so that it fits in the room.
    const double pace = 1 / std::max(1.0, half_span_s);
    if (!kind.has_mounted_camera) {
        path.position_m = plan.draw_point(dice);
        path.position_m.y = dice.between(0.9, 1.75);
        path.velocity_m_s = dice.between({-0.6, -0.08, -0.6}, {0.6, 0.08, 0.6}) * pace;
        path.acceleration_m_s2 = dice.between({-0.4, 0, -0.4}, {0.4, 0, 0.4}) * square(pace);
    } else {
        const Wall& wall = plan.walls[plan.draw_wall(dice)];
        const Vec3d spot = dice.between({-wall.block.size_m.x / 2, plan.height_m - 0.45, 0},
                                        {wall.block.size_m.x / 2, plan.height_m - 0.2, 0});
        path.position_m = wall.against(spot.x, spot.y, {}, 1.5 * mounted_clearance_m).base_m;
    }
    const Vec3d sight = draw_target(kind, layout, dice) - path.position_m;
    path.yaw_rad = std::atan2(sight.x, sight.z);
    path.pitch_rad = std::clamp(std::atan2(sight.y, std::hypot(sight.x, sight.z)), radians(-50), radians(15));
    path.yaw_rate_rad_s = radians(dice.between(-25, 25)) * pace;
    return path;
}

bool keeps_clear(const CameraPath& path, const Layout& layout, double half_span_s, double clearance_m) {
    constexpr int steps = 8;
    for (int step = -steps; step <= steps; ++step) {
        const Block around{path.position_at(half_span_s * step / steps) - Vec3d{0, clearance_m, 0}, 0,
                           Vec3d{2, 2, 2} * clearance_m};
        if (!layout.has_room_for(around)) return false;
    }
    return true;
}

/// Rewards each piece in view, and punishes what is too near or too far for a depth camera.
double merit(const CameraPath& path, const Layout& layout, double time_s) {
    static const Lens lens = Lens::from_fov(8, 6, room_view_fov_deg);
    const Vec3d position_m = path.position_at(time_s);
    const Transform pose = Transform::look_at(position_m, position_m + path.forward_at(time_s), {0, 1, 0});
    std::set<const Item*> seen;
    double penalty = 0;
    for (int pixel = 0; pixel < lens.pixel_count(); ++pixel) {
        const int row = pixel / lens.width;
        const auto [distance_m, item] = layout.trace(position_m, pose.direction(lens.ray(pixel % lens.width, row)));
        seen.insert(item);
        penalty += distance_m < 0.7 ? 3 : distance_m < 1.5 ? 0.4 : distance_m > 5 ? 0.2 : 0;
    }
    return seen.size() - penalty;
}

}  // namespace

Vec3d CameraPath::forward_at(double time_s) const {
    const double yaw = yaw_rad + yaw_rate_rad_s * time_s;
    return {std::sin(yaw) * std::cos(pitch_rad), std::sin(pitch_rad), std::cos(yaw) * std::cos(pitch_rad)};
}

CameraPath draw_camera_path(const RoomKind& kind, const Layout& layout, double half_span_s, Dice& dice) {
    constexpr int candidates = 16, max_attempts = 100'000;
    const double clearance_m = kind.has_mounted_camera ? mounted_clearance_m : carried_clearance_m;
    std::optional<CameraPath> best;
    double best_merit = -HUGE_VAL;
    for (int attempt = 0, found = 0; found < candidates && attempt < max_attempts; ++attempt) {
        const CameraPath path = propose(kind, layout, half_span_s, dice);
        if (!keeps_clear(path, layout, half_span_s, clearance_m)) continue;
        ++found;
        const double worst =
            std::min({merit(path, layout, -half_span_s), merit(path, layout, 0), merit(path, layout, half_span_s)});
        if (worst > best_merit) std::tie(best, best_merit) = std::pair(path, worst);
    }
    if (!best) reject("the room has no free place for a camera");
    return *best;
}

}  // namespace echolux
