#include "camera_models/sensor/readout.h"

#include "camera_models/sensor/mosaic_readout.h"
#include "core/image.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "camera_models/sensor/readout.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which compiles this file once for each instruction set.
#include "core/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace echolux::HWY_NAMESPACE {
namespace {

using namespace simd;

/// Below this skew of all the noise together, one normal draw stands for it. Without read noise that takes 625
/// electrons.
constexpr float negligible_skew = 0.04F;

HWY_INLINE Words word(uint32_t value) { return hn::Set(words, value); }

/// Wellons's three-round integer hash of the pixel's index. Half of the key enters after the first round, so that two
/// keys' streams are not shifted copies of each other.
HWY_INLINE Words random_bits(RandomKey key, size_t pixel) {
    Words bits = hn::Iota(words, 0) + word(pixel + key.bits());  // Highway builds any other Iota in memory
    bits = (bits ^ hn::ShiftRight<17>(bits)) * word(0xed5ad4bb);
    bits = ((bits ^ hn::ShiftRight<11>(bits)) + word(key.bits() >> 32)) * word(0xac4c1b51);
    bits = (bits ^ hn::ShiftRight<15>(bits)) * word(0x31848bab);
    return bits ^ hn::ShiftRight<14>(bits);
}

/// Strictly between 0 and 1, from the low 23 bits.
HWY_INLINE Floats uniform(Words bits) {
    return hn::BitCast(floats, (bits & word(0x7fffff)) | word(0x3f800000)) - all(1 - 0x1p-24F);
}

/// Within 1e-6, and quicker than Highway's: the exponent, and a polynomial in a mantissa from 2/3 to 4/3.
HWY_INLINE Floats rough_log(Floats value) {
    const auto bits = hn::BitCast(integers, value);
    const auto exponent = hn::ShiftRight<23>(bits - hn::BitCast(integers, all(2 / 3.0F)));
    const Floats x = hn::BitCast(floats, bits - hn::ShiftLeft<23>(exponent)) - all(1);
    return hn::ConvertTo(floats, exponent) * all(std::numbers::ln2) +
           x * polynomial(x, 0.1711123, -0.1940786, 0.1979503, -0.2484163, 0.3333799, -0.5000224, 0.9999998);
}

HWY_INLINE Floats tail_depth(Words bits) {
    const Floats tail = uniform(bits);
    return hn::Neg(rough_log(tail * (all(2) - tail)));
}

/// Giles's approximation of the inverse error function ("Approximating the erfinv function", 2010). The top bit is the
/// sign, and the tails end at 5.4.
HWY_INLINE Floats normal(Words bits, Floats w) {
    Floats ratio = polynomial(w - all(2.5F), 2.81022636e-08, 3.43273939e-07, -3.5233877e-06, -4.39150654e-06,
                              0.00021858087, -0.00125372503, -0.00417768164, 0.246640727, 1.50140941);
    if (const Flags far = w > all(5); !hn::AllFalse(floats, far)) {
        const Floats far_ratio =
            polynomial(hn::Sqrt(w) - all(3), -0.000200214257, 0.000100950558, 0.00134934322, -0.00367342844,
                       0.00573950773, -0.0076224613, 0.00943887047, 1.00167406, 2.83297682);
        ratio = hn::IfThenElse(far, far_ratio, ratio);
    }
    return hn::CopySign(ratio * (all(1) - uniform(bits)) * all(std::numbers::sqrt2), hn::BitCast(floats, bits));
}

/// Small means walk up the cumulative distribution; the others take its normal expansion to second order.
Floats poisson(Floats mean, Words bits) {
    const Flags small = mean < all(12);
    const Floats z = normal(bits, tail_depth(bits)), root = hn::Sqrt(hn::Max(mean, all(1)));
    const Floats large =
        mean + root * z + polynomial(z * z, 1.0 / 6, 1.0 / 3) - z * polynomial(z * z, 1.0 / 72, 1.0 / 36) / root;
    Floats count = all(0), chance = hn::Exp(floats, hn::Neg(hn::Min(mean, all(12))));
    Floats left = hn::IfThenElseZero(small, uniform(bits) - chance);
    for (int next = 1;; ++next) {
        const Flags goes_on = hn::And(left > all(0), chance > all(1e-7F));
        if (hn::AllFalse(floats, goes_on)) break;
        count += hn::IfThenElseZero(goes_on, all(1));
        chance = hn::IfThenElseZero(goes_on, chance * mean * all(1.0F / next));
        left -= chance;
    }
    return hn::IfThenElse(small, count, hn::Max(hn::Floor(large), all(0)));
}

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

/// One draw is a long chain of dependent steps. Cut into three loops, many draws overlap.
void draw_run(RandomKey key, size_t first_pixel, std::span<float> normals) {
    constexpr size_t batch = 32;
    Words bits[batch];
    Floats depths[batch];
    for (Cursor x{normals.size()}; x;) {
        const size_t count = std::min(batch, (x.end - x.at + lanes - 1) / lanes);
        for (size_t index = 0; index < count; ++index)
            bits[index] = random_bits(key, first_pixel + x.at + index * lanes);
        for (size_t index = 0; index < count; ++index) depths[index] = tail_depth(bits[index]);
        for (size_t index = 0; index < count; ++index, ++x) x.store(normal(bits[index], depths[index]), normals.data());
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
