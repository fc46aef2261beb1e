#include "camera_models/sensor/readout.h"

#include "camera_models/sensor/mosaic_readout.h"
#include "core/image.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "camera_models/sensor/readout.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which compiles this file once for each instruction set.
#include "camera_models/sensor/draws-inl.h"

HWY_BEFORE_NAMESPACE();
namespace echolux::HWY_NAMESPACE {
namespace {

using namespace simd;

/// Below this skew of all the noise together, one normal draw stands for it. Without read noise that takes 625
/// electrons.
constexpr float negligible_skew = 0.04F;

HWY_INLINE Floats digitise(const Adc& adc, Floats value_dn, Flags tap_is_full) {
    // Rounding a float's mantissa makes the step double with each octave.
    const uint32_t dropped = (1U << (24 - adc.significant_bits)) - 1;
    const Words companded = (hn::BitCast(words, value_dn) + word(dropped / 2)) & word(~dropped);
    const Floats counts = hn::IfThenElse(hn::Abs(value_dn) < all(1 << adc.significant_bits), hn::Round(value_dn),
                                         hn::BitCast(floats, companded));
    const Floats clipped = hn::Clamp(counts, all(adc.low_dn), all(adc.high_dn));
    if (!adc.saturated_dn) return clipped;
    return hn::IfThenElse(hn::Or(tap_is_full, clipped != counts), all(*adc.saturated_dn), clipped);
}

Floats tabulated_noise_dn(const Curve& table, Floats level_dn) {
    float values[lanes];
    hn::StoreU(level_dn, floats, values);
    for (float& value : values) value = table.at(value);
    return hn::LoadU(floats, values);
}

HWY_INLINE void store_noisy(Cursor x, Floats value_dn, const RawOutput& out) {
    if (!out.noisy.empty()) x.store(value_dn, out.noisy.data());
    if (!out.counts.empty()) {
        x.store(hn::DemoteTo(hn::Rebind<int16_t, decltype(floats)>(), hn::NearestInt(value_dn)), out.counts.data());
    }
}

void read_run(const Readout& readout, const Charges& charges, RandomKey key, size_t first_pixel, const RawOutput& out) {
    const auto data_or_null = [](auto values) { return values.empty() ? nullptr : values.data(); };
    const float *tap_b = data_or_null(charges.tap_b_e), *offsets = data_or_null(charges.offset_dn);
    const std::optional<Adc> adc = readout.sensor.adc;
    const bool tabulated = !readout.sensor.noise_table.empty(), shot_noise = readout.sensor.shot_noise && !tabulated;
    const Floats gain_a = all(readout.gain_a_dn_e), gain_b = all(readout.gain_b_dn_e);
    const Floats read_dn = all(readout.read_noise_e * (readout.gain_a_dn_e + readout.gain_b_dn_e) / 2);
    const Floats well_e = all(readout.full_well_e);
    const Floats roomy_e = all(readout.full_well_e - 6 * std::sqrt(readout.full_well_e));
    const Floats read_e2 = all(square(readout.read_noise_e));
    const RandomKey key_a = key.with("tap a"), key_b = key.with("tap b");
    const bool is_noisy = !out.noisy.empty() || !out.counts.empty();
    auto normals = Image<float>::unset(is_noisy ? charges.tap_a_e.size() : 0, 1);
    draw_run(key, first_pixel, normals.values());

    for (Cursor x{charges.tap_a_e.size()}; x; ++x) {
        Floats a = x.load(charges.tap_a_e.data()), b = x.load_or(tap_b, 0);
        const Floats offset = x.load_or(offsets, 0), clean = gain_a * a - gain_b * b + offset;
        if (!out.clean.empty()) x.store(clean, out.clean.data());
        Floats sigma_dn = tabulated ? tabulated_noise_dn(readout.sensor.noise_table, clean) : read_dn;
        const Floats shot_dn2 = shot_noise ? gain_a * gain_a * a + gain_b * gain_b * b : all(0);
        if (!out.variance.empty()) x.store(shot_dn2 + sigma_dn * sigma_dn, out.variance.data());
        if (!is_noisy) continue;

        const size_t pixel = first_pixel + x.at;
        if (shot_noise) {
            const Floats charge = a + b, variance = charge + read_e2;
            const Flags is_even = charge * charge <= all(square(negligible_skew)) * variance * variance * variance;
            const Flags is_normal = hn::And(is_even, hn::Max(a, b) < roomy_e);
            sigma_dn = hn::Sqrt(hn::IfThenElseZero(is_normal, shot_dn2) + read_dn * read_dn);
            if (!hn::AllTrue(floats, is_normal)) {
                a = hn::IfThenElse(is_normal, a, poisson(a, random_bits(key_a, pixel)));
                if (tap_b != nullptr) b = hn::IfThenElse(is_normal, b, poisson(b, random_bits(key_b, pixel)));
            }
        }
        Floats value =
            gain_a * hn::Min(a, well_e) - gain_b * hn::Min(b, well_e) + offset + sigma_dn * x.load(normals.row(0));
        if (adc) value = digitise(*adc, value, hn::Max(a, b) >= well_e);
        store_noisy(x, value, out);
    }
}

/// Read noise hides that electrons are whole, and leaves little of their distribution but its skew, which Cornish and
/// Fisher's first term gives to one normal draw. From this much, the excess kurtosis is right within 0.05.
constexpr float smoothing_read_noise_e = 1.5F;

void read_mosaic_run(const MosaicReadout& readout, std::span<const float> light, const float* share, RandomKey key,
                     size_t first_pixel, const RawOutput& outputs) {
    const RawOutput out = outputs;  // which the stores cannot alias
    const std::optional<Adc> adc = readout.sensor.adc;
    const bool shot_noise = readout.sensor.shot_noise, is_noisy = !out.noisy.empty() || !out.counts.empty();
    const bool is_skewed = shot_noise && std::ranges::min(readout.read_noise_e) >= smoothing_read_noise_e;
    const Floats offset = all(readout.offset_dn);
    const Flags is_odd = hn::RebindMask(floats, hn::TestBit(hn::Iota(words, 0), word(1)));
    const auto alternate = [&](std::array<float, 2> pair) HWY_ATTR {
        return std::array{hn::IfThenElse(is_odd, all(pair[1]), all(pair[0])), all(pair[1])};
    };
    const auto whites = alternate(readout.white_e), gains = alternate(readout.gain_dn_e),
               reads = alternate(readout.read_noise_e);
    auto normals = Image<float>::unset(is_noisy ? light.size() : 0, 1);
    draw_run(key, first_pixel, normals.values());
    const float* normal = normals.row(0);

    for (Cursor x{light.size()}; x; ++x) {
        const size_t turn = lanes == 1 ? x.at % 2 : 0;  // wider vectors all begin on an even pixel
        const Floats mean = x.load(light.data()) * x.load(share) * whites[turn], gain = gains[turn], read = reads[turn];
        if (!out.clean.empty()) x.store(mean * gain + offset, out.clean.data());
        const Floats variance = read * read + (shot_noise ? mean : all(0));
        if (!out.variance.empty()) x.store(variance * gain * gain, out.variance.data());
        if (!is_noisy) continue;

        const Floats z = x.load(normal);
        Floats electrons = mean + read * z;
        if (is_skewed) {
            const Floats bend = mean / (all(6) * variance);
            electrons = mean + hn::Sqrt(variance - all(2) * bend * bend) * z + bend * (z * z - all(1));
        } else if (shot_noise) {
            electrons = poisson(mean, random_bits(key.with(1), first_pixel + x.at)) + read * z;
        }
        const Floats value = electrons * gain + offset;
        store_noisy(x, adc ? digitise(*adc, value, hn::FirstN(floats, 0)) : value, out);
    }
}

}  // namespace
}  // namespace echolux::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace echolux {

HWY_EXPORT(read_run);
HWY_EXPORT(read_mosaic_run);
HWY_EXPORT(draw_run);

void read_out(const Readout& readout, const Charges& charges, RandomKey key, size_t first_pixel, const RawOutput& out) {
    HWY_DYNAMIC_DISPATCH(read_run)(readout, charges, key, first_pixel, out);
}

void read_out(const MosaicReadout& readout, std::span<const float> light, std::span<const float> share, RandomKey key,
              size_t first_pixel, const RawOutput& out) {
    HWY_DYNAMIC_DISPATCH(read_mosaic_run)(readout, light, share.data(), key, first_pixel, out);
}

void draw_normals(RandomKey key, size_t first_pixel, std::span<float> normals) {
    HWY_DYNAMIC_DISPATCH(draw_run)(key, first_pixel, normals);
}

}  // namespace echolux
#endif
