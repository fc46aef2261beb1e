#pragma once

#include <vector>

#include "datasets/augment/augmentation.h"
#include "datasets/views/prepared_view.h"

namespace echolux {

/// A steady rigid movement, in the camera frame of the reference instant.
struct Movement {
    uint32_t object = 0;  ///< 0 for the camera
    Vec3d velocity_m_s, spin_rad_s, pivot_m;

    static Movement draw(const MovementOptions& options, Random random);
    bool is_still() const { return velocity_m_s == Vec3d{} && spin_rad_s == Vec3d{}; }
};

/// Takes one object's points from the camera frame of the reference instant to that of another.
struct Pose {
    uint32_t object;
    Transform now_from_reference;
};

/// Everything that moves during one frame.
struct SceneMotion {
    static SceneMotion draw(const PreparedView& view, const MotionOptions& options, RandomKey key);

    bool is_still() const;
    /// The first is that of everything else, which only the camera's movement changes.
    std::vector<Pose> poses_at(double time_s) const;
    /// How many instants it takes to blur an exposure smoothly.
    int blur_steps(const Surfels& surfels, double exposure_s, double frequency_hz) const;

    Movement camera;
    std::vector<Movement> objects;
};

/// The centre of an object's box, in the camera frame.
Vec3d centre_of(const Truth& truth, uint32_t object);

Vec3d random_direction(Random& random);

}  // namespace echolux
