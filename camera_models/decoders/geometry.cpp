#include "camera_models/decoders/kinds.h"
#include "core/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "camera_models/decoders/geometry.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which compiles this file once for each instruction set.
#include "core/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace echolux::HWY_NAMESPACE {
namespace {

using namespace simd;

void read_levels(const RawFrame& raw, size_t start, RawLevels levels, std::span<float> out) {
    for (Cursor x{out.size()}; x; ++x) {
        const Floats value = raw.counts.empty()
                                 ? x.load(&raw.values[start])
                                 : hn::ConvertTo(floats, hn::PromoteTo(integers, x.load(&raw.counts[start])));
        const Flags inside = hn::And(value > all(levels.floor_dn), value < all(levels.ceiling_dn));
        const Flags is_good = hn::AndNot(value == all(levels.saturated_dn), inside);
        x.store(hn::IfThenElse(is_good, value - all(levels.offset_dn), all(NAN)), out.data());
    }
}

void intersect(const float* ray_z, const float* emitter_along_ray_m, const float* delay_m, float baseline_m2,
               std::span<float> row) {
    for (Cursor x{row.size()}; x; ++x) {
        const Floats found_m = x.load(row.data()), path_m = found_m - x.load_or(delay_m, 0);
        const Floats excess_m2 = path_m * path_m - all(baseline_m2);
        const Floats z_m = x.load(ray_z) * excess_m2 / (all(2) * (path_m - x.load(emitter_along_ray_m)));
        x.store(hn::IfThenElseZero(hn::And(hn::And(found_m > all(0), path_m > all(0)), excess_m2 > all(0)), z_m),
                row.data());
    }
}

}  // namespace
}  // namespace echolux::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace echolux {

HWY_EXPORT(read_levels);
HWY_EXPORT(intersect);

RawLevels::RawLevels(const Camera& camera) : offset_dn(camera.settings.middle().offset_dn) {
    if (const std::optional<Adc> adc = camera.sensor ? camera.sensor->adc : std::nullopt) {
        saturated_dn = adc->saturated_dn.value_or(NAN);
        if (!adc->saturated_dn) ceiling_dn = adc->high_dn;
        if (!adc->saturated_dn && camera.coding.two_taps) floor_dn = adc->low_dn;
    }
}

FrameGeometry::FrameGeometry(const Camera& camera, const Lens& lens, const Emitter& emitter)
    : channels_(camera.channels.size()),
      levels_(camera),
      min_z_m_(camera.decoder.min_z_m),
      max_z_m_(camera.decoder.max_z_m),
      baseline_m2_(length_squared(emitter.offset_m)),
      ray_z_(lens.width, lens.height),
      emitter_along_ray_m_(lens.width, lens.height),
      delay_map_m_(camera.delay_map_m) {
    parallel_for(lens.height, [&](size_t y) {
        for (int x = 0; x < lens.width; ++x) {
            const Vec3d ray = lens.ray(x, y);
            ray_z_.at(x, y) = ray.z;
            emitter_along_ray_m_.at(x, y) = dot(ray, emitter.offset_m);
        }
    });
}

Image<float> FrameGeometry::read_row(const RawFrame& raw, int y) const {
    auto rows = Image<float>::unset(width(), channels_);
    for (int k = 0; k < channels_; ++k) {
        const size_t start = (static_cast<size_t>(k) * height() + y) * width();
        HWY_DYNAMIC_DISPATCH(read_levels)(raw, start, levels_, std::span(rows.row(k), width()));
    }
    return rows;
}

void FrameGeometry::z_from_paths(int y, std::span<float> row) const {
    const float* delay_m = delay_map_m_.empty() ? nullptr : delay_map_m_.row(y);
    HWY_DYNAMIC_DISPATCH(intersect)(ray_z_.row(y), emitter_along_ray_m_.row(y), delay_m, baseline_m2_, row);
}

void FrameGeometry::apply_limits(std::span<float> z_m) const {
    for (float& z : z_m) z = std::clamp(z, min_z_m_, max_z_m_) == z ? z : 0;
}

}  // namespace echolux
#endif
