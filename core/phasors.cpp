#include "core/phasors.h"

#include "core/constants.h"
#include "core/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/phasors.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which compiles this file once for each instruction set.
#include "core/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace echolux::HWY_NAMESPACE {
namespace {

using namespace simd;

/// Frequencies go through in groups, so that one probe's phasors fill a cache line.
constexpr size_t group_size = 4;
constexpr size_t group_values = 2 * group_size;
/// [histogram][real, imaginary][frequency]
struct alignas(64) ProbePhasors {
    float values[2 * group_values];
};
/// A vector's worth of bins: [cosine, sine][frequency][bin]
struct alignas(64) WaveBlock {
    float values[group_values][lanes];
};
using Wavenumbers = std::array<double, group_size>;

/// Each frequency's cosine and sine at the bins, raised by the sinc^2 that splitting an arrival between two bins lost.
/// The bins know nothing of a wave that is shorter than two of them.
std::vector<WaveBlock> tabulate_waves(const Wavenumbers& wavenumbers, double bin_width_m, int lowest_bin, int bins) {
    std::vector<WaveBlock> waves(bins / lanes + 1);
    for (size_t f = 0; f < group_size; ++f) {
        const double step_rad = wavenumbers[f] * bin_width_m;
        const double gain = step_rad == 0 ? 1 : square(step_rad / 2 / std::sin(step_rad / 2));
        const std::complex<double> step = std::polar(1.0, step_rad);
        std::complex<double> wave = std::polar(gain, step_rad * lowest_bin);
        for (int bin = 0; bin < bins && step_rad < pi; ++bin, wave *= step) {
            waves[bin / lanes].values[f][bin % lanes] = wave.real();
            waves[bin / lanes].values[group_size + f][bin % lanes] = wave.imag();
        }
    }
    return waves;
}

void reduce_histogram(const Probes& probes, size_t h, const WaveBlock* waves, int lowest_bin, float* out) {
    Floats sums[group_values];  // the loops over them are unrolled, which keeps them in registers
    HWY_UNROLL(8)
    for (size_t wave = 0; wave < group_values; ++wave) sums[wave] = all(0);
    const auto add = [&](const WaveBlock& block, auto bytes, Flags is_inside) {
        const Floats code = hn::ConvertTo(floats, hn::PromoteTo(integers, bytes));
        const Floats value = hn::IfThenElseZero(is_inside, code * code);
        HWY_UNROLL(8)
        for (size_t wave = 0; wave < group_values; ++wave) sums[wave] += value * hn::Load(floats, block.values[wave]);
    };
    // The codes are read in step with the blocks of waves, so that those loads are aligned.
    const std::span<const uint8_t> codes = probes.codes(h);
    const size_t start = probes.first_bin[h] - lowest_bin, lead = start % lanes;
    const WaveBlock* block = waves + start / lanes;
    uint8_t head[lanes] = {};
    std::copy_n(codes.data(), std::min(lanes - lead, codes.size()), head + lead);
    add(*block, Cursor{lanes}.load(head), hn::FirstN(floats, lanes));
    const size_t end = probes.first[h + 1];
    // Reading on into the next histogram and masking it is quicker than a short load.
    for (Cursor at{probes.code.size(), probes.first[h] + lanes - lead}; at.at < end; ++at) {
        add(*++block, at.load(probes.code.data()), hn::FirstN(floats, std::min(end - at.at, lanes)));
    }
    const float scale = probes.scale[h] / Links::whole;
    HWY_UNROLL(8)
    for (size_t wave = 0; wave < group_values; ++wave)
        out[wave] = scale * hn::GetLane(hn::SumOfLanes(floats, sums[wave]));
}

std::vector<ProbePhasors> reduce_probes(const Probes& probes, const Wavenumbers& wavenumbers) {
    int lowest_bin = 0, end = 0;
    for (size_t h = 0; h < probes.scale.size(); ++h) {
        lowest_bin = std::min(lowest_bin, probes.first_bin[h]);
        end = std::max(end, probes.end_bin(h));
    }
    const std::vector<WaveBlock> waves = tabulate_waves(wavenumbers, probes.bin_width_m, lowest_bin, end - lowest_bin);
    std::vector<ProbePhasors> phasors(probes.size());
    parallel_for(probes.size(), [&](size_t probe) {
        for (const size_t h : {2 * probe, 2 * probe + 1}) {
            reduce_histogram(probes, h, waves.data(), lowest_bin, phasors[probe].values + h % 2 * group_values);
        }
    });
    return phasors;
}

/// The phasors of unit energy at the returns from `begin` on, as [real, imaginary][return][frequency].
Image<float> phasors_of_returns(const Returns& returns, size_t begin, size_t count, const Wavenumbers& wavenumbers) {
    auto units = Image<float>::unset((count + lanes) * group_size, 2);
    for (Cursor r{count}; r; ++r) {
        const Floats path_m = r.load(returns.path_m.data() + begin), spread_m = r.load(returns.spread_m.data() + begin);
        Floats real[group_size], imaginary[group_size];
        for (size_t f = 0; f < group_size; ++f) {
            real[f] = all(1), imaginary[f] = all(0);
            if (wavenumbers[f] == 0) continue;
            const Floats contrast =
                hn::Exp(floats, spread_m * spread_m * all(-square(wavenumbers[f]) / 2));  // Gaussian
            const Phasors unit = unit_phasors(path_m * all(wavenumbers[f] / two_pi));
            real[f] = contrast * unit.real, imaginary[f] = contrast * unit.imaginary;
        }
        hn::StoreInterleaved4(real[0], real[1], real[2], real[3], floats, units.row(0) + r.at * group_size);
        hn::StoreInterleaved4(imaginary[0], imaginary[1], imaginary[2], imaginary[3], floats,
                              units.row(1) + r.at * group_size);
    }
    return units;
}

/// Blends one return's probes for each of several groups, which share the walk over its links.
template <size_t groups>
HWY_INLINE void blend_probes(const Links& links, size_t r, const std::vector<ProbePhasors>* probes,
                             ProbePhasors* blends, size_t stride) {
    const hn::CappedTag<float, 2 * group_values> d;
    for (size_t lane = 0; lane < 2 * group_values; lane += hn::Lanes(d)) {
        hn::Vec<decltype(d)> sums[groups];
        for (size_t group = 0; group < groups; ++group) sums[group] = hn::Zero(d);
        for (size_t link = links.first[r]; link < links.first[r + 1]; ++link) {
            const auto weight = hn::Set(d, links.weight[link]);
            for (size_t group = 0; group < groups; ++group)
                sums[group] += weight * hn::Load(d, probes[group][links.probe[link]].values + lane);
        }
        for (size_t group = 0; group < groups; ++group) hn::Store(sums[group], d, blends[group * stride].values + lane);
    }
}

/// Weighs each return's own light and its probes', delays them by its path, and adds them up for each pixel of a row.
/// `pixels` is [real, imaginary][pixel][frequency].
void sum_returns(const Light& light, const uint32_t* first, const Image<float>& units, const ProbePhasors* blends,
                 std::array<float, layer_count> layer_weights, Image<float>& pixels) {
    const hn::CappedTag<float, group_size> d;
    const Returns& returns = light.returns;
    const float weights[] = {layer_weights[0], layer_weights[1], layer_weights[2], layer_weights[2], layer_weights[2]};
    for (size_t f = 0; f < group_size; f += hn::Lanes(d)) {
        for (int x = 0; x < light.width; ++x) {
            auto sum_real = hn::Zero(d), sum_imaginary = hn::Zero(d);
            for (size_t r = first[x]; r < first[x + 1]; ++r) {
                const size_t index = r - first[0];
                const float* weight = weights + layer_of(returns.bounces[r]);
                const float* blend = blends[index].values + f;
                const auto second = hn::Set(d, weight[1] * returns.response[r]);
                const auto later = hn::Set(d, weight[2] * returns.response[r]);
                const auto real = hn::Set(d, weight[0] * returns.energy[r]) + second * hn::Load(d, blend) +
                                  later * hn::Load(d, blend + group_values);
                const auto imaginary =
                    second * hn::Load(d, blend + group_size) + later * hn::Load(d, blend + group_values + group_size);
                const auto cosine = hn::LoadU(d, units.row(0) + index * group_size + f);
                const auto sine = hn::LoadU(d, units.row(1) + index * group_size + f);
                sum_real += cosine * real - sine * imaginary;
                sum_imaginary += cosine * imaginary + sine * real;
            }
            hn::StoreU(sum_real, d, pixels.row(0) + x * group_size + f);
            hn::StoreU(sum_imaginary, d, pixels.row(1) + x * group_size + f);
        }
    }
}

void write_planes(const Image<float>& pixels, std::span<float* const> planes, size_t start, size_t width) {
    for (size_t part = 0; part < 2; ++part) {
        for (Cursor x{width}; x; ++x) {
            Floats values[group_size];
            hn::LoadInterleaved4(floats, pixels.row(part) + x.at * group_size, values[0], values[1], values[2],
                                 values[3]);
            for (size_t f = 0; f < group_size && 2 * f < planes.size(); ++f) {
                if (planes[2 * f + part] != nullptr) x.store(values[f], planes[2 * f + part] + start);
            }
        }
    }
}

/// Takes so many groups of frequencies, from `start` on, in one pass over the returns.
template <size_t groups>
void reduce_groups(const Light& light, std::span<const double> frequencies_hz, size_t start,
                   std::span<const PhasorSum> sums) {
    const bool has_indirect = std::ranges::any_of(sums, [](const PhasorSum& sum) {
        return sum.layer_weights[two_bounce_layer] != 0 || sum.layer_weights[later_layer] != 0;
    });
    Wavenumbers wavenumbers[groups] = {};
    for (size_t f = 0; f < groups * group_size && start + f < frequencies_hz.size(); ++f)
        wavenumbers[f / group_size][f % group_size] = wavenumber_rad_m(frequencies_hz[start + f]);
    std::vector<ProbePhasors> probes[groups];
    for (size_t group = 0; group < groups && has_indirect; ++group)
        probes[group] = reduce_probes(light.probes, wavenumbers[group]);

    parallel_for(light.height, [&](size_t y) {
        const uint32_t* first = &light.returns.first[y * light.width];
        const size_t count = first[light.width] - first[0];
        const auto blends = std::make_unique_for_overwrite<ProbePhasors[]>(groups * count);
        if (has_indirect) {
            for (size_t r = 0; r < count; ++r)
                blend_probes<groups>(light.links, first[0] + r, probes, &blends[r], count);
        } else {
            std::fill_n(blends.get(), groups * count, ProbePhasors{});
        }
        auto pixels = Image<float>::unset((light.width + lanes) * group_size, 2);
        for (size_t group = 0; group < groups; ++group) {
            const Image<float> units = phasors_of_returns(light.returns, first[0], count, wavenumbers[group]);
            for (const PhasorSum& sum : sums) {
                sum_returns(light, first, units, blends.get() + group * count, sum.layer_weights, pixels);
                write_planes(pixels, std::span(sum.planes).subspan(2 * (start + group * group_size)), y * light.width,
                             light.width);
            }
        }
    });
}

void reduce_light(const Light& light, std::span<const double> frequencies_hz, std::span<const PhasorSum> sums) {
    for (size_t start = 0; start < frequencies_hz.size(); start += 2 * group_size) {
        const bool has_two = frequencies_hz.size() - start > group_size;
        (has_two ? reduce_groups<2> : reduce_groups<1>)(light, frequencies_hz, start, sums);
    }
}

}  // namespace
}  // namespace echolux::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace echolux {

HWY_EXPORT(reduce_light);

void reduce_to_phasors(const Light& light, std::span<const double> frequencies_hz, std::span<const PhasorSum> sums) {
    HWY_DYNAMIC_DISPATCH(reduce_light)(light, frequencies_hz, sums);
}

LayerPhasors reduce_to_phasors(const Light& light, std::span<const double> frequencies_hz) {
    LayerPhasors layers;
    std::array<PhasorSum, layer_count> sums{};
    for (int layer = 0; layer < layer_count; ++layer) {
        layers[layer] = PhasorImage::unset(light.width, light.height, 2 * frequencies_hz.size());
        sums[layer].layer_weights[layer] = 1;
        for (int plane = 0; plane < layers[layer].planes(); ++plane) {
            sums[layer].planes.push_back(layers[layer].row(0, plane));
        }
    }
    reduce_to_phasors(light, frequencies_hz, sums);
    return layers;
}

}  // namespace echolux
#endif
