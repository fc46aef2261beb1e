// Labels that know which way is up.
#include "core/constants.h"
#include "datasets/labels/makers.h"
#include "scenes/classes.h"

namespace echolux::label {
namespace {

Vec3d up_in_camera(const Truth& truth) {
    return normalized(truth.world_from_camera.inverse().direction(truth.world_up));
}

/// The top of the highest floor below the lens. A scene with none has the bottom of its lowest object instead.
double camera_height_m(const Truth& truth) {
    const auto rise = [&](Vec3d vector) { return dot(vector, truth.world_up); };
    double to_floor_m = HUGE_VAL, to_lowest_m = -HUGE_VAL;
    for (const auto& [nyu40_class, box] : truth.objects) {
        const double to_middle_m = rise(truth.world_from_camera.origin - box.origin);
        const double half_m = std::abs(rise(box.x_axis)) + std::abs(rise(box.y_axis)) + std::abs(rise(box.z_axis));
        if (nyu40_class == nyu40("floor") && to_middle_m >= half_m)
            to_floor_m = std::min(to_floor_m, to_middle_m - half_m);
        to_lowest_m = std::max(to_lowest_m, to_middle_m + half_m);
    }
    return std::isfinite(to_floor_m) ? to_floor_m : to_lowest_m;
}

}  // namespace

Array floor_plane(Draft& draft) {
    const Vec3 up = up_in_camera(draft.truth()).as<float>();
    return {std::array{up.x, up.y, up.z, static_cast<float>(camera_height_m(draft.truth()))}, {4}};
}

Array height(Draft& draft) {
    const std::span<const float> plane = draft.field("floor_plane").values<float>();
    const std::span<const Vec3> points = points_of(draft);
    return per_pixel(draft.truth().lens, [&](size_t pixel) {
        return points[pixel] == Vec3{} ? 0 : dot(points[pixel], Vec3{plane[0], plane[1], plane[2]}) + plane[3];
    });
}

Array gravity_normal(Draft& draft) {
    const Truth& truth = draft.truth();
    const Vec3d up = up_in_camera(truth);
    const Vec3d ahead = std::abs(up.z) < 1 - 1e-9 ? Vec3d{0, 0, 1} : Vec3d{0, up.z, 0};  // looking straight down or up
    const Transform level_from_camera = Transform::look_at({}, ahead - up * dot(ahead, up), up).inverse();
    return per_pixel(truth.lens, [&](size_t pixel) { return level_from_camera.direction(truth.labels.normal[pixel]); });
}

Array hha(Draft& draft) {
    const Truth& truth = draft.truth();
    const Vec3 up = up_in_camera(truth).as<float>();
    const std::span<const Vec3> points = points_of(draft);
    const std::span<const float> heights_m = draft.field("height_m").values<float>();
    const auto code = [](double value) { return static_cast<uint8_t>(std::lround(std::clamp(value, 0.0, 255.0))); };
    return per_pixel(truth.lens, [&](size_t pixel) -> std::array<uint8_t, 3> {
        if (points[pixel] == Vec3{}) return {};
        const double tilt_deg = degrees(std::acos(std::clamp(dot(truth.labels.normal[pixel], up), -1.0F, 1.0F)));
        return {code(310 / std::max(points[pixel].z, 1.0F)), code(100 * heights_m[pixel]), code(38 + tilt_deg)};
    });
}

}  // namespace echolux::label
