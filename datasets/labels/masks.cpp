#include "datasets/labels/masks.h"

#include "camera_models/camera.h"
#include "core/constants.h"
#include "datasets/labels/makers.h"

namespace echolux {
namespace {

/// Whether the middle two of four pixels in a line see different surfaces. A z of 0 is no surface.
/// On a plane 1 / z has one slope, however steep the plane is, and across a crease the slope lies between those of the
/// two sides. What is left over is a step.
bool is_step(float before_m, float one_m, float other_m, float after_m, double focal_px) {
    if (one_m <= 0 || other_m <= 0) return (one_m > 0) != (other_m > 0);
    const auto slope = [](float from_m, float to_m) { return 1 / to_m - 1 / from_m; };
    const float left = before_m > 0 ? slope(before_m, one_m) : after_m > 0 ? slope(other_m, after_m) : 0;
    const float right = after_m > 0 ? slope(other_m, after_m) : left, across = slope(one_m, other_m);
    const float excess = across - std::clamp(across, std::min(left, right), std::max(left, right));
    return std::abs(excess) * one_m * other_m > label::surface_slack_m(std::min(one_m, other_m), focal_px);
}

}  // namespace

Image<uint8_t> edge_mask(std::span<const float> z_m, const Lens& lens) {
    return image_of(lens.width, lens.height, [&](size_t pixel) -> uint8_t {
        const auto is_beside_step = [&](int place, int length, ptrdiff_t stride, double focal_px) {
            const auto z = [&](int by) {
                return place + by >= 0 && place + by < length ? z_m[pixel + by * stride] : 0;
            };
            return (place > 0 && is_step(z(-2), z(-1), z(0), z(1), focal_px)) ||
                   (place + 1 < length && is_step(z(-1), z(0), z(1), z(2), focal_px));
        };
        return is_beside_step(pixel % lens.width, lens.width, 1, lens.fx_px) ||
               is_beside_step(pixel / lens.width, lens.height, lens.width, lens.fy_px);
    });
}

Image<uint8_t> multipath_mask(std::span<const float> raw_clean, std::span<const float> raw_direct, const Lens& lens) {
    std::vector<float> raw_indirect(raw_clean.size());
    std::ranges::transform(raw_clean, raw_direct, raw_indirect.begin(), std::minus());
    const Image<float> indirect = amplitude(raw_indirect, lens.width, lens.height),
                       direct = amplitude(raw_direct, lens.width, lens.height);
    return image_of(lens.width, lens.height,
                    [&](size_t pixel) -> uint8_t { return indirect[pixel] > direct[pixel] / 2; });
}

Image<float> amplitude(std::span<const float> raw, int width, int height) {
    const size_t pixels = static_cast<size_t>(width) * height, channels = raw.size() / pixels;
    return image_of(width, height, [&](size_t pixel) -> float {
        double sum = 0, squares = 0;
        for (size_t at = pixel; at < raw.size(); at += pixels) sum += raw[at], squares += square<double>(raw[at]);
        const double shared = channels > 2 ? sum / channels : 0;
        return std::sqrt(2 * std::max(0.0, squares / channels - square(shared)));
    });
}

namespace label {

Array edge(Draft& draft) { return Array::of_image(edge_mask(draft.field("z_m").values<float>(), draft.truth().lens)); }

Array multipath(Draft& draft) {
    return Array::of_image(multipath_mask(draft.field("raw_clean").values<float>(),
                                          draft.field("raw_direct").values<float>(), draft.truth().lens));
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

}  // namespace label
}  // namespace echolux
