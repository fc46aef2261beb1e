#include "core/lens.h"

#include "core/config.h"
#include "core/constants.h"
#include "core/error.h"

namespace echolux {
namespace {

struct Distorted {
    double x, y;
    double dx_dx, dy_dy, dx_dy;  // the Jacobian, which is symmetric
};

Distorted distort(const std::array<double, 5>& coefficients, double x, double y) {
    const auto [k1, k2, p1, p2, k3] = coefficients;
    const double r2 = x * x + y * y;
    const double radial = 1 + r2 * (k1 + r2 * (k2 + r2 * k3));
    const double slope = 2 * (k1 + r2 * (2 * k2 + r2 * 3 * k3));
    return {x * radial + 2 * p1 * x * y + p2 * (r2 + 2 * x * x), y * radial + p1 * (r2 + 2 * y * y) + 2 * p2 * x * y,
            radial + slope * x * x + 2 * p1 * y + 6 * p2 * x, radial + slope * y * y + 6 * p1 * y + 2 * p2 * x,
            slope * x * y + 2 * p1 * x + 2 * p2 * y};
}

/// Strong distortion can fold the image over, and then some pixels have no ray.
bool has_ray_everywhere(const Lens& lens) {
    constexpr int steps = 16;
    for (int row = 0; row <= steps; ++row) {
        for (int column = 0; column <= steps; ++column) {
            const double x_px = 1.0 * lens.width * column / steps - 0.5, y_px = 1.0 * lens.height * row / steps - 0.5;
            const Vec3d ray = lens.ray(x_px, y_px);
            const Vec2 back = lens.project(ray);
            const Distorted local = distort(lens.distortion, ray.x / ray.z, ray.y / ray.z);
            if (!(std::hypot(back.x - x_px, back.y - y_px) < 0.01 && local.dx_dx > 0 && local.dy_dy > 0)) return false;
        }
    }
    return true;
}

}  // namespace

Lens Lens::from_fov(int width, int height, double fov_x_deg) {
    const double focal_px = width / (2 * std::tan(radians(fov_x_deg) / 2));
    return {width, height, focal_px, focal_px, (width - 1) / 2.0, (height - 1) / 2.0};
}

Lens Lens::from_config(const Config& config) {
    constexpr Bounds focal_lengths_px{1e-3, 1e9}, places_px{-1e5, 1e5}, coefficients{-1e6, 1e6};
    const std::vector<Config> size = config["size"].items(2);
    const int width = size[0].integer(1, max_image_side_px), height = size[1].integer(1, max_image_side_px);
    const std::optional<Config> focal = config.find("focal_px");
    if (focal && config.find("fov_x_deg")) focal->fail("give either this or fov_x_deg, not both");
    Lens lens = from_fov(width, height, focal ? 90 : config["fov_x_deg"].number({1e-3, 179}));
    if (focal) {
        lens.fx_px = (focal->is_list() ? focal->items(2)[0] : *focal).number(focal_lengths_px);
        lens.fy_px = (focal->is_list() ? focal->items(2)[1] : *focal).number(focal_lengths_px);
    }
    if (const auto center = config.find("center_px")) {
        lens.cx_px = center->items(2)[0].number(places_px);
        lens.cy_px = center->items(2)[1].number(places_px);
    }
    const Config distortion = config.section("distortion");
    size_t index = 0;
    for (const char* key : {"k1", "k2", "p1", "p2", "k3"})
        lens.distortion[index++] = distortion.number_or(key, 0, coefficients);
    if (!has_ray_everywhere(lens)) distortion.fail("folds the image over before its corners, so they have no ray");
    return lens;
}

Vec3d Lens::ray(double x_px, double y_px) const {
    const double seen_x = (x_px - cx_px) / fx_px, seen_y = (y_px - cy_px) / fy_px;
    double x = seen_x, y = seen_y;
    for (int step = 0; step < 20; ++step) {  // Newton's method
        const Distorted at = distort(distortion, x, y);
        const double miss_x = at.x - seen_x, miss_y = at.y - seen_y;
        if (square(miss_x) + square(miss_y) < 1e-18) break;
        const double inverse = 1 / (at.dx_dx * at.dy_dy - square(at.dx_dy));
        x -= (at.dy_dy * miss_x - at.dx_dy * miss_y) * inverse;
        y -= (at.dx_dx * miss_y - at.dx_dy * miss_x) * inverse;
    }
    return normalized(Vec3d{x, y, 1});
}

Vec2 Lens::project(Vec3d point_camera) const {
    const Distorted at = distort(distortion, point_camera.x / point_camera.z, point_camera.y / point_camera.z);
    return {static_cast<float>(fx_px * at.x + cx_px), static_cast<float>(fy_px * at.y + cy_px)};
}

std::array<double, 11> Lens::to_numbers() const {
    const auto [k1, k2, p1, p2, k3] = distortion;
    return {1.0 * width, 1.0 * height, fx_px, fy_px, cx_px, cy_px, k1, k2, p1, p2, k3};
}

Lens Lens::from_numbers(const std::array<double, 11>& numbers) {
    const auto [width, height, fx, fy, cx, cy, k1, k2, p1, p2, k3] = numbers;
    const auto is_side = [](double side_px) { return side_px >= 1 && side_px <= max_image_side_px; };
    if (is_side(width) && is_side(height) && fx > 0 && fy > 0) {
        const Lens lens{static_cast<int>(width), static_cast<int>(height), fx, fy, cx, cy, {k1, k2, p1, p2, k3}};
        if (has_ray_everywhere(lens)) return lens;
    }
    reject("its lens is impossible");
}

}  // namespace echolux
