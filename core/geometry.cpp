#include "core/geometry.h"

namespace echolux {

Transform Transform::rotation(Vec3d rotation_rad) {
    const double angle_rad = length(rotation_rad);
    if (angle_rad == 0) return {};
    const Vec3d axis = rotation_rad / angle_rad;
    const double cosine = std::cos(angle_rad);
    const auto turn = [&](Vec3d v) {  // Rodrigues' formula
        return v * cosine + cross(axis, v) * std::sin(angle_rad) + axis * (dot(axis, v) * (1 - cosine));
    };
    return {turn({1, 0, 0}), turn({0, 1, 0}), turn({0, 0, 1}), {}};
}

Transform Transform::look_at(Vec3d position_m, Vec3d target_m, Vec3d up) {
    const Vec3d forward = normalized(target_m - position_m);
    const Vec3d right = normalized(cross(forward, up));
    return {right, cross(forward, right), forward, position_m};
}

Transform Transform::from_matrix(const std::array<double, 16>& rows) {
    const auto column = [&](int c) { return Vec3d{rows[c], rows[4 + c], rows[8 + c]}; };
    return {column(0), column(1), column(2), column(3)};
}

std::array<double, 16> Transform::matrix() const {
    return {x_axis.x, y_axis.x, z_axis.x, origin.x,  //
            x_axis.y, y_axis.y, z_axis.y, origin.y,  //
            x_axis.z, y_axis.z, z_axis.z, origin.z,  //
            0,        0,        0,        1};
}

Vec3 Transform::normal(Vec3 n) const {
    const Vec3d mapped = cross(y_axis, z_axis) * n.x + cross(z_axis, x_axis) * n.y + cross(x_axis, y_axis) * n.z;
    return normalized(mapped * determinant()).as<float>();
}

Transform Transform::inverse() const {
    const double scale = 1 / determinant();
    const Vec3d a = cross(y_axis, z_axis) * scale, b = cross(z_axis, x_axis) * scale, c = cross(x_axis, y_axis) * scale;
    return {{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}, -Vec3d{dot(a, origin), dot(b, origin), dot(c, origin)}};
}

}  // namespace echolux
