#include "core/phasors.h"

#include "core/constants.h"
#include "core/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/phasors.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which compiles this file once for each instruction set.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace echolux::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::ScalableTag<float>;

constexpr size_t max_lanes = hn::MaxLanes(Floats());
/// Frequencies go through in groups, so that one probe's phasors fill a cache line.
constexpr size_t group_size = 4;
constexpr size_t group_values = 2 * group_size;
/// [histogram][frequency][real, imaginary]
struct alignas(64) ProbePhasors {
    float values[2 * group_values];
};
using Wavenumbers = std::array<double, group_size>;

/// Each frequency's cosine and sine at the bins, raised by the sinc^2 that splitting an arrival between two bins lost.
Image<float> tabulate_waves(const Wavenumbers& wavenumbers, double bin_width_m, int lowest_bin, int bins) {
    Image<float> waves(bins + max_lanes, group_values);
    for (size_t f = 0; f < group_size; ++f) {
        const double step_rad = wavenumbers[f] * bin_width_m;
        const double gain = step_rad == 0 ? 1 : square(step_rad / 2 / std::sin(step_rad / 2));
        for (int bin = 0; bin < bins; ++bin) {
            waves.at(bin, 2 * f) = gain * std::cos(step_rad * (lowest_bin + bin));
            waves.at(bin, 2 * f + 1) = gain * std::sin(step_rad * (lowest_bin + bin));
        }
    }
    return waves;
}

void reduce_histogram(std::span<const uint8_t> codes, float scale, const Image<float>& waves, int start, float* out) {
    const Floats d;
    hn::Vec<Floats> sums[group_values];
    for (auto& sum : sums) sum = hn::Zero(d);
    for (size_t bin = 0; bin < codes.size(); bin += hn::Lanes(d)) {
        uint8_t tail[max_lanes] = {};
        const uint8_t* source = &codes[bin];
        if (bin + hn::Lanes(d) > codes.size())
            source = std::copy_backward(source, codes.data() + codes.size(), tail + codes.size() - bin);
        const auto bytes = hn::LoadU(hn::Rebind<uint8_t, Floats>(), source);
        const auto code = hn::ConvertTo(d, hn::PromoteTo(hn::Rebind<int32_t, Floats>(), bytes));
        const auto value = hn::Mul(code, code);
        for (size_t wave = 0; wave < group_values; ++wave) {
            sums[wave] = hn::MulAdd(value, hn::LoadU(d, waves.row(wave) + start + bin), sums[wave]);
        }
    }
    for (size_t wave = 0; wave < group_values; ++wave) out[wave] = scale * hn::GetLane(hn::SumOfLanes(d, sums[wave]));
}

std::vector<ProbePhasors> reduce_probes(const Probes& probes, const Wavenumbers& wavenumbers) {
    int lowest_bin = 0, end_bin = 0;
    for (size_t h = 0; h < probes.scale.size(); ++h) {
        lowest_bin = std::min(lowest_bin, probes.first_bin[h]);
        end_bin = std::max<int>(end_bin, probes.first_bin[h] + static_cast<int>(probes.codes(h).size()));
    }
    const Image<float> waves = tabulate_waves(wavenumbers, probes.bin_width_m, lowest_bin, end_bin - lowest_bin);
    std::vector<ProbePhasors> phasors(probes.size());
    parallel_for(probes.size(), [&](size_t probe) {
        for (const size_t h : {2 * probe, 2 * probe + 1}) {
            reduce_histogram(probes.codes(h), probes.scale[h] / Links::whole, waves, probes.first_bin[h] - lowest_bin,
                             phasors[probe].values + h % 2 * group_values);
        }
    });
    return phasors;
}

/// The phasors of unit energy at the returns from `begin` on, as rows of cosines and sines.
Image<float> unit_phasors(const Returns& returns, size_t begin, size_t count, const Wavenumbers& wavenumbers) {
    const Floats d;
    Image<float> lengths(count + max_lanes, 2);
    std::copy_n(returns.path_m.data() + begin, count, lengths.row(0));
    std::copy_n(returns.spread_m.data() + begin, count, lengths.row(1));
    auto phasors = Image<float>::unset(count + max_lanes, group_values);
    for (size_t f = 0; f < group_size; ++f) {
        const auto wavenumber = hn::Set(d, static_cast<float>(wavenumbers[f]));
        for (size_t r = 0; r < count; r += hn::Lanes(d)) {
            const auto phase = hn::Mul(wavenumber, hn::LoadU(d, lengths.row(0) + r));
            const auto blur = hn::Mul(wavenumber, hn::LoadU(d, lengths.row(1) + r));
            const auto contrast = hn::Exp(d, hn::Mul(hn::Mul(blur, blur), hn::Set(d, -0.5F)));  // of a Gaussian spread
            hn::StoreU(hn::Mul(contrast, hn::Cos(d, phase)), d, phasors.row(2 * f) + r);
            hn::StoreU(hn::Mul(contrast, hn::Sin(d, phase)), d, phasors.row(2 * f + 1) + r);
        }
    }
    return phasors;
}

ProbePhasors blend_probes(const Links& links, size_t r, const std::vector<ProbePhasors>& probes) {
    const hn::CappedTag<float, 2 * group_values> d;
    ProbePhasors blend;
    for (size_t lane = 0; lane < 2 * group_values; lane += hn::Lanes(d)) {
        auto sum = hn::Zero(d);
        for (size_t link = links.first[r]; link < links.first[r + 1]; ++link) {
            sum = hn::MulAdd(hn::Set(d, links.weight[link]), hn::Load(d, probes[links.probe[link]].values + lane), sum);
        }
        hn::Store(sum, d, blend.values + lane);
    }
    return blend;
}

void reduce_row(const Light& light, int y, const Wavenumbers& wavenumbers, const std::vector<ProbePhasors>& probes,
                size_t first_plane, LayerPhasors& out) {
    const Returns& returns = light.returns;
    const uint32_t* first = &returns.first[static_cast<size_t>(y) * light.width];
    const Image<float> units = unit_phasors(returns, first[0], first[light.width] - first[0], wavenumbers);
    const size_t planes = std::min(group_values, out[0].planes() - first_plane);
    for (int x = 0; x < light.width; ++x) {
        float sums[layer_count][group_values] = {};
        for (size_t r = first[x]; r < first[x + 1]; ++r) {
            float unit[group_values];
            for (size_t v = 0; v < group_values; ++v) unit[v] = units.at(r - first[0], v);
            for (size_t v = 0; v < group_values; ++v)
                sums[layer_of(returns.bounces[r])][v] += returns.energy[r] * unit[v];

            const ProbePhasors blend = blend_probes(light.links, r, probes);
            for (int h = 0; h < 2; ++h) {
                const float* indirect = blend.values + h * group_values;
                float* sum = sums[layer_of(returns.bounces[r] + 1 + h)];
                for (size_t v = 0; v < group_values; v += 2) {
                    sum[v] += returns.response[r] * (unit[v] * indirect[v] - unit[v + 1] * indirect[v + 1]);
                    sum[v + 1] += returns.response[r] * (unit[v] * indirect[v + 1] + unit[v + 1] * indirect[v]);
                }
            }
        }
        for (int layer = 0; layer < layer_count; ++layer) {
            for (size_t v = 0; v < planes; ++v) out[layer].at(x, y, first_plane + v) = sums[layer][v];
        }
    }
}

LayerPhasors reduce_light(const Light& light, std::span<const double> frequencies_hz) {
    LayerPhasors out;
    for (PhasorImage& layer : out) layer = PhasorImage::unset(light.width, light.height, 2 * frequencies_hz.size());
    for (size_t start = 0; start < frequencies_hz.size(); start += group_size) {
        Wavenumbers wavenumbers{};
        for (size_t f = start; f < std::min(start + group_size, frequencies_hz.size()); ++f) {
            wavenumbers[f - start] = wavenumber_rad_m(frequencies_hz[f]);
        }
        const std::vector<ProbePhasors> probes = reduce_probes(light.probes, wavenumbers);
        parallel_for(light.height, [&](size_t y) { reduce_row(light, y, wavenumbers, probes, 2 * start, out); });
    }
    return out;
}

}  // namespace
}  // namespace echolux::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace echolux {

HWY_EXPORT(reduce_light);

LayerPhasors reduce_to_phasors(const Light& light, std::span<const double> frequencies_hz) {
    return HWY_DYNAMIC_DISPATCH(reduce_light)(light, frequencies_hz);
}

}  // namespace echolux
#endif
