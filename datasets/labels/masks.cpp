// The pixels that a depth camera finds hard.
#include "camera_models/camera.h"
#include "core/constants.h"
#include "datasets/labels/makers.h"

namespace echolux::label {

Array edge(Draft& draft) {
    const Truth& truth = draft.truth();
    const Lens& lens = truth.lens;
    const std::span<const Vec3> points = points_of(draft);
    const auto is_step = [&](size_t one, size_t other) {
        if (points[one] == Vec3{} || points[other] == Vec3{}) return points[one] != points[other];
        // At a crease each point is off the other's plane too, but by less than a pixel's footprint on one side.
        return !is_on_surface(points[other], points[one], truth.labels.normal[one], lens) &&
               !is_on_surface(points[one], points[other], truth.labels.normal[other], lens);
    };
    return per_pixel(lens, [&](size_t pixel) -> uint8_t {
        const int x = pixel % lens.width, y = pixel / lens.width;
        return (x > 0 && is_step(pixel, pixel - 1)) || (x + 1 < lens.width && is_step(pixel, pixel + 1)) ||
               (y > 0 && is_step(pixel, pixel - lens.width)) ||
               (y + 1 < lens.height && is_step(pixel, pixel + lens.width));
    });
}

Array multipath(Draft& draft) {
    const std::span<const float> all = draft.field("raw_clean").values<float>(),
                                 direct = draft.field("raw_direct").values<float>();
    const Lens& lens = draft.truth().lens;
    return per_pixel(lens, [&](size_t pixel) -> uint8_t {
        double stray_power = 0, direct_power = 0;
        for (size_t at = pixel; at < all.size(); at += lens.pixel_count()) {
            stray_power += square<double>(all[at] - direct[at]);
            direct_power += square<double>(direct[at]);
        }
        return stray_power > square(0.5) * direct_power;
    });
}

Array saturated(Draft& draft) {
    const Lens& lens = draft.truth().lens;
    if (!draft.camera().has_adc()) return Array::of_image(Image<uint8_t>(lens.width, lens.height));
    const Adc adc = draft.camera().sensor.value_or(Sensor{}).adc.value_or(Adc{});
    const std::span<const int16_t> raw = draft.field("raw").values<int16_t>();
    return per_pixel(lens, [&](size_t pixel) -> uint8_t {
        for (size_t at = pixel; at < raw.size(); at += lens.pixel_count()) {
            const bool is_at_limit = raw[at] >= adc.high_dn || (adc.low_dn < 0 && raw[at] <= adc.low_dn);
            if (adc.saturated_dn ? raw[at] == *adc.saturated_dn : is_at_limit) return 1;
        }
        return 0;
    });
}

}  // namespace echolux::label
