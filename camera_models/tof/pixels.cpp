#include "camera_models/tof/pixels.h"

#include "camera_models/tof/rows.h"
#include "core/error.h"

namespace echolux {
namespace {

/// Combines a row with its part of an image, if there is one.
template <typename Operation>
void combine(std::vector<float>& row, std::span<const float> image, size_t start, size_t width, Operation operation) {
    if (image.empty()) return;
    row.resize(width);
    std::ranges::transform(row, image.subspan(start, width), row.begin(), operation);
}

/// Adds a pattern that is independent from pixel to pixel.
void add_speckle(std::vector<float>& row, RandomKey key, size_t start, size_t width, float sigma) {
    if (sigma == 0) return;
    std::vector<float> normals(width);
    draw_normals(key, start, normals);
    combine(row, normals, 0, width, [sigma](float value, float normal) { return value + sigma * normal; });
}

/// Adds a quadratic surface with a mean of 0 and this root mean square: a random mix of Legendre polynomials.
void add_surface(std::vector<float>& row, RandomKey key, const Lens& lens, int y, double rms) {
    if (rms == 0) return;
    Random random(key);
    std::array<float, 5> mix{};
    double norm = 0;
    for (float& weight : mix) norm += square(weight = random.normal());
    for (float& weight : mix) weight *= rms / std::sqrt(norm);
    const auto linear = [](int index, int size) {
        return std::numbers::sqrt3_v<float> * ((2.0F * index + 1) / size - 1);
    };
    const auto quadratic = [](float place) { return std::sqrt(1.25F) * (place * place - 1); };
    row.resize(lens.width);
    const float v = linear(y, lens.height);
    for (int x = 0; x < lens.width; ++x) {
        const float u = linear(x, lens.width);
        row[x] += mix[0] * u + mix[1] * v + mix[2] * u * v + mix[3] * quadratic(u) + mix[4] * quadratic(v);
    }
}

}  // namespace

PixelRow::PixelRow(const Camera& camera, const Settings& settings, const Lens& lens, int y, const SignalChange& change)
    : gain(lens.width, 1) {
    const size_t width = lens.width, start = y * width;
    const RandomKey device(static_cast<uint64_t>(settings.pattern_seed));

    if (settings.falloff_power != 0) {
        fill_falloff(settings.falloff_power, -lens.cx_px / lens.fx_px, 1 / lens.fx_px, (y - lens.cy_px) / lens.fy_px,
                     gain);
    }
    combine(gain, camera.vignetting_map.values(), start, width, std::multiplies());
    std::vector<float> gain_error;
    add_speckle(gain_error, device.with("gain"), start, width, settings.pattern_gain);
    combine(gain, gain_error, 0, width, [](float value, float error) { return value * std::max(1 + error, 0.0F); });
    ambient_gain = gain;
    combine(gain, change.gain, start, width, std::multiplies());
    combine(ambient_gain, change.ambient_gain, start, width, std::multiplies());

    // The middle of the delay's range is built into the code.
    const double delay_s = settings.delay_s - (camera.settings.low.delay_s + camera.settings.high.delay_s) / 2 +
                           settings.sensor_rise_k * settings.sensor_drift_s_k +
                           settings.emitter_rise_k * settings.emitter_drift_s_k;
    if (delay_s != 0) extra_path_m.assign(width, delay_s * speed_of_light_m_s);
    combine(extra_path_m, camera.delay_map_m.values(), start, width, std::plus());
    combine(extra_path_m, change.extra_path_m, start, width, std::plus());
    add_speckle(extra_path_m, device.with("delay"), start, width, settings.pattern_delay_s * speed_of_light_m_s);
    add_surface(extra_path_m, device.with("smooth delay"), lens, y,
                settings.pattern_smooth_delay_s * speed_of_light_m_s);

    if (settings.offset_dn != 0) offset_dn.assign(width, settings.offset_dn);
    add_speckle(offset_dn, device.with("offset"), start, width, settings.pattern_offset_dn);
}

void require_maps_fit(const Camera& camera, const Lens& lens) {
    for (const Image<float>* map : {&camera.vignetting_map, &camera.delay_map_m}) {
        if (map->empty() || (map->width() == lens.width && map->height() == lens.height)) continue;
        reject(
            "the camera's maps are {}x{}, but its images are {}x{}; give it a lens of the maps' size, or set them to "
            "none",
            map->width(), map->height(), lens.width, lens.height);
    }
}

}  // namespace echolux
