// N-step phase shifting, and unwrapping over any set of frequencies.
#include "camera_models/decoders/kinds.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "camera_models/decoders/phase.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which compiles this file once for each instruction set.
#include "core/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace echolux::HWY_NAMESPACE {
namespace {

using namespace simd;

void demodulate(const Demodulator& demodulator, const Image<float>& channels, Image<float>& phasors) {
    for (size_t f = 0; f < demodulator.frequencies.size(); ++f) {
        for (Cursor x{static_cast<size_t>(channels.width())}; x; ++x) {
            Phasors sum{all(0), all(0)};
            for (const auto& [channel, weight] : demodulator.frequencies[f].channel_weights) {
                const Floats value = x.load(channels.row(channel));
                sum = {sum.real + all(weight.real()) * value, sum.imaginary + all(weight.imag()) * value};
            }
            x.store(sum.real, phasors.row(2 * f));
            x.store(sum.imaginary, phasors.row(2 * f + 1));
        }
    }
}

/// Tries each wrap of the fastest frequency, and keeps the path that fits all the phases best. A phase's variance goes
/// as 1 / amplitude^2.
void unwrap(const Demodulator& demodulator, const DecoderOptions& options, const Image<float>& phasors,
            std::span<float> path_m) {
    const auto& frequencies = demodulator.frequencies;
    const size_t fastest = std::ranges::max_element(frequencies, {}, &Demodulator::Frequency::hz) - frequencies.begin();
    const double period_m = speed_of_light_m_s / frequencies[fastest].hz;
    const auto wraps = static_cast<int>(std::ceil(2 * options.max_range_m / period_m - 0.05));
    std::vector<float> ratios;
    ratios.reserve(frequencies.size());
    for (const auto& frequency : frequencies) ratios.push_back(frequency.hz / frequencies[fastest].hz);
    auto turns = Image<float>::unset(lanes, frequencies.size()), weights = turns;

    for (Cursor x{path_m.size()}; x; ++x) {
        Flags is_lit = hn::FirstN(floats, lanes);
        Floats stiffness = all(0);
        for (size_t f = 0; f < frequencies.size(); ++f) {
            const Phasors phasor{x.load(phasors.row(2 * f)), x.load(phasors.row(2 * f + 1))};
            const Floats power = phasor.real * phasor.real + phasor.imaginary * phasor.imaginary;
            is_lit = hn::And(is_lit, power > all(square(options.min_amplitude_dn)));
            stiffness += power * all(square(ratios[f]));
            hn::StoreU(turns_of(phasor), floats, turns.row(f));
            hn::StoreU(power, floats, weights.row(f));
        }
        const Floats compliance = all(1) / stiffness;
        Floats best_cost = all(std::numeric_limits<float>::max()), best = all(0);
        for (int wrap = 0; wrap < std::max(wraps, 1); ++wrap) {
            const Floats guess = hn::LoadU(floats, turns.row(fastest)) + all(wrap);
            Floats pull = all(0), cost = all(0);
            for (size_t f = 0; f < frequencies.size(); ++f) {
                Floats miss = hn::LoadU(floats, turns.row(f)) - guess * all(ratios[f]);
                miss -= hn::Round(miss);
                const Floats weighted = hn::LoadU(floats, weights.row(f)) * miss;
                pull += weighted * all(ratios[f]);
                cost += weighted * miss;
            }
            const Floats shift = pull * compliance;
            cost -= pull * shift;
            best = hn::IfThenElse(cost < best_cost, guess + shift, best);
            best_cost = hn::Min(cost, best_cost);
        }
        x.store(hn::IfThenElseZero(is_lit, best * all(period_m)), path_m.data());
    }
}

}  // namespace
}  // namespace echolux::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace echolux {

HWY_EXPORT(demodulate);
HWY_EXPORT(unwrap);

Demodulator::Demodulator(const Coding& coding) {
    for (size_t k = 0; k < coding.correlations.size(); ++k) {
        const double hz = coding.correlations[k].frequency_hz();
        auto group = std::ranges::find(frequencies, hz, &Frequency::hz);
        if (group == frequencies.end()) group = frequencies.insert(group, {hz, {}});
        group->channel_weights.emplace_back(k, 0);
    }
    for (auto& [hz, channel_weights] : frequencies) {
        // A channel reads the real part of its own unit phasor times the pixel's, plus an offset that all share.
        const size_t count = channel_weights.size();
        const bool has_offset = count > 2 || !coding.two_taps;
        std::vector<double> model;
        for (const auto& [channel, weight] : channel_weights) {
            const Complex unit = std::polar(1.0, std::arg(coding.correlations[channel].harmonics()[1]));
            model.insert(model.end(), {unit.real(), -unit.imag()});
            if (has_offset) model.push_back(1);
        }
        Complex from_real, from_imaginary;
        for (size_t index = 0; index < count; ++index) {
            std::vector<double> reading(count);
            reading[index] = 1;
            const std::vector<double> fit = least_squares(model, reading);
            channel_weights[index].second = Complex(fit[0], fit[1]);
            from_real += Complex(fit[0], fit[1]) * model[index * fit.size()];
            from_imaginary += Complex(fit[0], fit[1]) * model[index * fit.size() + 1];
            is_determined &= std::hypot(fit[0], fit[1]) < 1e3;
        }
        is_determined &= count >= (has_offset ? 3 : 2) &&
                         std::abs(from_real - 1.0) + std::abs(from_imaginary - Complex(0, 1)) < 1e-6;
    }
}

Image<float> Demodulator::phasors(const Image<float>& channels) const {
    auto rows = Image<float>::unset(channels.width(), 2 * frequencies.size());
    HWY_DYNAMIC_DISPATCH(demodulate)(*this, channels, rows);
    return rows;
}

PathFinder make_phase_finder(const Camera& camera) {
    return [demodulator = Demodulator(camera.coding), options = camera.decoder](const Image<float>& channels,
                                                                                std::span<float> path_m) {
        HWY_DYNAMIC_DISPATCH(unwrap)(demodulator, options, demodulator.phasors(channels), path_m);
    };
}

}  // namespace echolux
#endif
