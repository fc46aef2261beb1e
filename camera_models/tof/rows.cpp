#include "camera_models/tof/rows.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "camera_models/tof/rows.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which compiles this file once for each instruction set.
#include "core/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace echolux::HWY_NAMESPACE {
namespace {

using namespace simd;

void delay(double frequency_hz, std::span<const float> extra_path_m, std::array<const float*, 2> from,
           std::array<float*, 2> to) {
    const Floats turns_per_m = all(frequency_hz / speed_of_light_m_s);
    for (Cursor x{extra_path_m.size()}; x; ++x) {
        const Floats path_m = x.load(extra_path_m.data());
        Phasors pair{x.load(from[0]), x.load(from[1])};
        if (frequency_hz == 0) {
            pair.real += path_m * pair.imaginary;
        } else {
            pair = multiply(pair, unit_phasors(path_m * turns_per_m));
        }
        x.store(pair.real, to[0]);
        x.store(pair.imaginary, to[1]);
    }
}

void falloff(float power, float tangent_x, float step_x, float tangent_y, std::span<float> gain) {
    for (Cursor x{gain.size()}; x; ++x) {
        const Floats tangent = all(tangent_x) + all(step_x) * hn::Iota(floats, x.at);
        const Floats secant_squared = tangent * tangent + all(1 + square(tangent_y));
        if (power != std::floor(power)) {
            x.store(hn::Exp(floats, all(-power / 2) * hn::Log(floats, secant_squared)), gain.data());
            continue;
        }
        const Floats cosine = all(1) / hn::Sqrt(secant_squared);
        Floats product = all(1);
        for (int factor = 0; factor < static_cast<int>(power); ++factor) product *= cosine;
        x.store(product, gain.data());
    }
}

void correlate(const CorrelationRow& shared, std::span<float> tap_a, std::span<float> tap_b) {
    const CorrelationRow row = shared;  // a copy, which no store can alias
    for (Cursor x{tap_a.size()}; x; ++x) {
        const Floats gain = x.load(row.gain), total = gain * x.load(row.total);
        const Floats ambient = x.load(row.ambient_gain) * x.load(row.ambient);
        Floats modulated = all(0);
        for (const auto& [pair, weight] : row.terms) {
            modulated += all(weight.real()) * x.load(pair[0]) - all(weight.imag()) * x.load(pair[1]);
        }
        const Floats output = gain * modulated + all(row.output.total) * total + all(row.output.ambient) * ambient +
                              all(row.output.constant);
        if (tap_b.empty()) {
            x.store(row.is_charge ? hn::Max(output, all(0)) : output, tap_a.data());
            continue;
        }
        const Floats sum =
            hn::Max(hn::Abs(output), all(row.both_taps.total) * total + all(row.both_taps.ambient) * ambient +
                                         all(row.both_taps.constant));
        x.store(all(0.5F) * (sum + output), tap_a.data());
        x.store(all(0.5F) * (sum - output), tap_b.data());
    }
}

}  // namespace
}  // namespace echolux::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace echolux {

HWY_EXPORT(delay);
HWY_EXPORT(falloff);
HWY_EXPORT(correlate);

void delay_pair(double frequency_hz, std::span<const float> extra_path_m, std::array<const float*, 2> from,
                std::array<float*, 2> to) {
    HWY_DYNAMIC_DISPATCH(delay)(frequency_hz, extra_path_m, from, to);
}

void fill_falloff(float power, float tangent_x, float step_x, float tangent_y, std::span<float> gain) {
    HWY_DYNAMIC_DISPATCH(falloff)(power, tangent_x, step_x, tangent_y, gain);
}

void correlate_row(const CorrelationRow& row, std::span<float> tap_a, std::span<float> tap_b) {
    HWY_DYNAMIC_DISPATCH(correlate)(row, tap_a, tap_b);
}

}  // namespace echolux
#endif
