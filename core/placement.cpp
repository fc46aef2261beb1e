#include "core/placement.h"

#include "core/error.h"

namespace echolux {

Transform pose_from(const std::array<double, 16>& rows) {
    const Transform pose = Transform::from_matrix(rows);
    const auto is_one = [](double value) { return std::abs(value - 1) < 1e-3; };
    if (!is_one(length(pose.x_axis)) || !is_one(length(pose.y_axis)) || !is_one(length(pose.z_axis)) ||
        !is_one(std::abs(pose.determinant())) || !(length(pose.origin) <= max_stored_length_m) ||
        pose.matrix() != rows) {
        reject("world_from_camera is not a rotation and a shift, row by row");
    }
    return pose;
}

Emitter emitter_from(const std::array<double, 4>& numbers, double share) {
    const auto [x_m, y_m, z_m, cone_deg] = numbers;
    const Emitter emitter{{x_m, y_m, z_m}, cone_deg, share};
    if (!(length(emitter.offset_m) <= max_stored_length_m && cone_deg > 0 && cone_deg <= 360 && share >= 0 &&
          share <= 1)) {
        reject("an emitter at ({}, {}, {}) m with a cone of {} degrees and a share of {} is impossible", x_m, y_m, z_m,
               cone_deg, share);
    }
    return emitter;
}

}  // namespace echolux
