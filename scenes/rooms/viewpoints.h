#pragma once

#include "scenes/rooms/layout.h"

namespace echolux {

inline constexpr double room_view_fov_deg = 70;

/// A camera on a level arc, turning steadily.
struct CameraPath {
    Vec3d position_m, velocity_m_s, acceleration_m_s2;  ///< at time 0
    double yaw_rad = 0, pitch_rad = 0, yaw_rate_rad_s = 0;

    Vec3d position_at(double time_s) const {
        return position_m + (velocity_m_s + acceleration_m_s2 * (time_s / 2)) * time_s;
    }
    Vec3d velocity_at(double time_s) const { return velocity_m_s + acceleration_m_s2 * time_s; }
    Vec3d forward_at(double time_s) const;
};

/// A path that keeps clear of everything from `-half_span_s` to `half_span_s`, and of several the one that sees the
/// most at useful ranges.
CameraPath draw_camera_path(const RoomKind& kind, const Layout& layout, double half_span_s, Dice& dice);

}  // namespace echolux
