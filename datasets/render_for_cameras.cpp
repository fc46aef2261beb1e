#include "datasets/render_for_cameras.h"

#include <set>

#include "camera_models/lenslet/light_field_camera.h"
#include "datasets/views/pixel_rays.h"
#include "datasets/views/resampler.h"

namespace echolux {
namespace {

/// A narrow, fine camera beside a wide one must not ask for an enormous render.
constexpr double most_pixels_over_largest = 3;

bool covers(const Lens& outer, const Lens& inner) {
    return std::ranges::all_of(border_rays(inner), [&](Vec3d ray) { return sees(outer, ray); });
}

/// The finest lens if it sees all that the others do, and otherwise a pinhole that does.
Lens covering_lens(const std::vector<Lens>& lenses) {
    const Lens finest = std::ranges::max(lenses, {}, &Lens::fx_px);
    if (std::ranges::all_of(lenses, [&](const Lens& lens) { return lens == finest || covers(finest, lens); }))
        return finest;

    double left = 0, right = 0, top = 0, bottom = 0;  // on the plane z = 1
    for (const Lens& lens : lenses) {
        for (const Vec3d ray : border_rays(lens)) {
            left = std::min(left, ray.x / ray.z), right = std::max(right, ray.x / ray.z);
            top = std::min(top, ray.y / ray.z), bottom = std::max(bottom, ray.y / ray.z);
        }
    }
    const double most_pixels =
        most_pixels_over_largest * std::ranges::max(lenses, {}, &Lens::pixel_count).pixel_count();
    const double focal_px = std::min({finest.fx_px, std::sqrt(most_pixels / (right - left) / (bottom - top)),
                                      (max_image_side_px - 2) / std::max(right - left, bottom - top)});
    const auto side_px = [&](double span) { return static_cast<int>(span * focal_px) + 2; };
    return {side_px(right - left), side_px(bottom - top), focal_px, focal_px, -left * focal_px, -top * focal_px};
}

}  // namespace

double cone_for_cameras_deg(std::span<const Camera> cameras) {
    constexpr double slack = 1.1;
    double half_angle_rad = 0;
    for (const Camera& camera : cameras) {
        if (camera.emitter || camera.light_field || !camera.lens) continue;
        for (const Vec3d ray : border_rays(*camera.lens)) half_angle_rad = std::max(half_angle_rad, std::acos(ray.z));
    }
    return std::ceil(2 * slack * degrees(half_angle_rad));
}

void fit_to_cameras(std::span<const Camera> cameras, bool motion_margin, Scene& scene, RenderOptions& options) {
    std::vector<Lens> lenses;
    std::optional<Emitter> emitter;
    std::set<double> times_s(options.slice_times_s.begin(), options.slice_times_s.end());
    for (const Camera& camera : cameras) {
        if (camera.light_field) {
            const CameraArray array{camera.lens.value_or(scene.view.lens), camera.light_field->grid};
            if (std::ranges::count(options.camera_arrays, array) == 0) options.camera_arrays.push_back(array);
            continue;
        }
        if (const std::optional<Lens> lens = camera.render_lens()) {
            lenses.push_back(with_margin(*lens, motion_margin ? motion_margin_px(*lens) : 0));
        }
        if (camera.emitter) {
            if (!emitter) emitter = camera.emitter;
            emitter->cone_deg = std::max(emitter->cone_deg, camera.emitter->cone_deg);
        }
        for (const Channel& channel : camera.channels) times_s.insert(channel.time_s);
        const double held_hz = Probes{.bin_width_m = scene.limits.bin_width_m}.bandwidth_hz();
        if (camera.bandwidth_hz() > held_hz) scene.limits.bin_width_m *= 0.99 * held_hz / camera.bandwidth_hz();
    }
    if (!cameras.empty() &&
        std::ranges::all_of(cameras, [](const Camera& camera) { return camera.light_field != nullptr; })) {
        options.impulse_response = false;
        lenses = {options.camera_arrays[0].lens};
    }
    if (!lenses.empty()) scene.view.lens = covering_lens(lenses);
    if (emitter) scene.beams = {Beam{*emitter}};
    if (times_s.size() > 1) options.slice_times_s.assign(times_s.begin(), times_s.end());
}

}  // namespace echolux
