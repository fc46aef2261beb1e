#pragma once

#include <vector>

#include "core/geometry.h"

namespace echolux {

class Config;

/// A rigid movement away from where the scene places something, along the world's axes.
struct Motion {
    struct Keyframe {
        double time_s = 0;  ///< from the reference instant
        Vec3d translation_m;
        Vec3d rotation_rad;  ///< about the vector's direction, through the pivot
    };

    Vec3d pivot_m;
    std::vector<Keyframe> keyframes;  ///< in order of time; none for something still

    static Motion steady(Vec3d pivot_m, Vec3d velocity_m_s, Vec3d spin_rad_s);
    static Motion from_config(const Config& config, Vec3d default_pivot_m);

    /// Linear between keyframes, and at rest before the first and after the last.
    Transform moved_from_placed(double time_s) const;
};

/// A scene file's `rotate_deg`: a turn about the vector's direction, by its length.
Vec3d read_rotation_rad(const Config& parent);

}  // namespace echolux
