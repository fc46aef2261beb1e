#pragma once

#include <array>
#include <cstddef>

#include "core/geometry.h"

namespace echolux {

class Config;

inline constexpr int max_image_side_px = 8192;

/// A pinhole with Brown distortion, in OpenCV's conventions: pixel (0, 0) is the centre of the top left pixel.
struct Lens {
    int width = 0, height = 0;
    double fx_px = 1, fy_px = 1, cx_px = 0, cy_px = 0;
    std::array<double, 5> distortion{};  ///< k1, k2, p1, p2, k3

    /// The field runs edge to edge.
    static Lens from_fov(int width, int height, double fov_x_deg);
    /// From `size`, then `fov_x_deg` or `focal_px`, and optionally `center_px` and `distortion`.
    static Lens from_config(const Config& config);

    size_t pixel_count() const { return static_cast<size_t>(width) * height; }
    /// The unit direction, in the camera frame, that a point of the image sees.
    Vec3d ray(double x_px, double y_px) const;
    /// Where a point in front of the camera appears.
    Vec2 project(Vec3d point_camera) const;
    /// The row-major 3x3 camera matrix.
    std::array<double, 9> intrinsics() const { return {fx_px, 0, cx_px, 0, fy_px, cy_px, 0, 0, 1}; }

    /// As files hold it: width, height, fx, fy, cx, cy, k1, k2, p1, p2, k3.
    std::array<double, 11> to_numbers() const;
    /// Throws an InputError unless they are a lens.
    static Lens from_numbers(const std::array<double, 11>& numbers);

    bool operator==(const Lens&) const = default;
};

}  // namespace echolux
