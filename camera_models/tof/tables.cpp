// Sharp codes. Direct light looks its exact path up. Each probe is correlated once for each of the few bins over which
// the returns that use it lie, and a return interpolates between two of those.
#include <numeric>

#include "camera_models/tof/reductions.h"
#include "core/error.h"
#include "core/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "camera_models/tof/tables.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which compiles this file once for each instruction set.
#include "core/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace echolux::HWY_NAMESPACE {
namespace {

using namespace simd;

/// The bins of path in which the returns that use a probe lie, and one more to interpolate to.
struct Span {
    int first = std::numeric_limits<int>::max(), end = 0;

    void join(Span other) { first = std::min(first, other.first), end = std::max(end, other.end); }
    size_t size() const { return std::max(end, first) - first; }
};

std::vector<Span> spans_of_probes(const Light& light) {
    std::vector<std::vector<Span>> parts(thread_count(), std::vector<Span>(light.probes.size()));
    parallel_for(parts.size(), [&](size_t part) {
        const size_t returns = light.returns.size();
        for (size_t r = returns * part / parts.size(); r < returns * (part + 1) / parts.size(); ++r) {
            const double path_m = light.returns.path_m[r], bin_width_m = light.probes.bin_width_m;
            if (path_m > max_path_bins * bin_width_m) {
                reject("a surface at a path of {:g} m is too far for a sharp code, which reaches {} bins of {:g} m",
                       path_m, max_path_bins, bin_width_m);
            }
            const auto bin = static_cast<int>(path_m / bin_width_m);
            for (size_t link = light.links.first[r]; link < light.links.first[r + 1]; ++link)
                parts[part][light.links.probe[link]].join({bin, bin + 2});
        }
    });
    for (const std::vector<Span>& part : parts) {
        for (size_t probe = 0; probe < part.size(); ++probe) parts[0][probe].join(part[probe]);
    }
    return std::move(parts[0]);
}

/// The camera's channels and one more, whose code is 1 and which so sums all the light.
size_t channels_with_total(const Coding& coding) { return coding.correlations.size() + 1; }

class ProbeResponses {
public:
    ProbeResponses(const Coding& coding, const Light& light)
        : channels_(channels_with_total(coding)), spans_(spans_of_probes(light)) {
        const Probes& probes = light.probes;
        int lowest = 0, end = 0;
        for (size_t probe = 0; probe < probes.size(); ++probe) {
            start_.push_back(start_.back() + spans_[probe].size() * 2 * channels_);
            for (const size_t h : {2 * probe, 2 * probe + 1}) {
                lowest = std::min(lowest, probes.first_bin[h]);
                end = std::max(end, spans_[probe].end + probes.end_bin(h));
            }
        }
        Image<float> codes(end - lowest + tile_steps + lanes, channels_ + tile_channels);
        for (size_t k = 0; k < coding.correlations.size(); ++k) {
            const Correlation& code = coding.correlations[k];
            for (int bin = lowest; bin < end; ++bin)
                codes.at(bin - lowest, k) = code.at(bin * probes.bin_width_m) - code.mean();
        }
        std::fill_n(codes.row(channels_ - 1), codes.width(), 1);
        values_.resize(start_.back() + lanes);
        parallel_for(2 * probes.size(), [&](size_t h) { correlate(probes, h, codes, lowest); });
    }

    /// [this bin, the next][histogram][channel]; a whole vector may be read from any of them.
    const float* at(size_t probe, int bin) const {
        return &values_[start_[probe] + (bin - spans_[probe].first) * 2 * channels_];
    }

private:
    /// So many sums stay in registers and share their loads.
    static constexpr size_t tile_steps = 4, tile_channels = 3, tile = tile_steps * tile_channels;

    void correlate(const Probes& probes, size_t h, const Image<float>& codes, int lowest_bin) {
        const std::span<const uint8_t> histogram = probes.codes(h);
        const size_t probe = h / 2, steps = spans_[probe].size();
        std::vector<float> padded(histogram.size() + 2 * tile_steps + lanes);
        float* irradiance = padded.data() + tile_steps;
        const float scale = probes.scale[h] / Links::whole;
        for (size_t bin = 0; bin < histogram.size(); ++bin) irradiance[bin] = scale * square<float>(histogram[bin]);
        for (size_t step = 0; step < steps; step += tile_steps) {
            for (size_t k = 0; k < channels_; k += tile_channels) {
                const float* code = codes.row(k) + (spans_[probe].first + step + probes.first_bin[h] - lowest_bin);
                Floats sums[tile];
                HWY_UNROLL(12)
                for (size_t i = 0; i < tile; ++i) sums[i] = all(0);
                for (size_t bin = 0; bin + 1 < histogram.size() + tile_steps; bin += lanes) {
                    HWY_UNROLL(12)
                    for (size_t i = 0; i < tile; ++i) {
                        sums[i] += hn::LoadU(floats, irradiance + bin - i / tile_channels) *
                                   hn::LoadU(floats, code + i % tile_channels * codes.width() + bin);
                    }
                }
                HWY_UNROLL(12)
                for (size_t i = 0; i < tile; ++i) {
                    const size_t own_step = step + i / tile_channels, channel = k + i % tile_channels;
                    if (own_step >= steps || channel >= channels_) continue;
                    values_[start_[probe] + (2 * own_step + h % 2) * channels_ + channel] =
                        hn::GetLane(hn::SumOfLanes(floats, sums[i]));
                }
            }
        }
    }

    size_t channels_;
    std::vector<Span> spans_;
    std::vector<size_t> start_{0};
    std::vector<float> values_;
};

/// The values (plane 0) and slopes (plane 1) of a row's returns: a row for each, of [direct, two-bounce,
/// later][channel].
Image<float> respond(const Coding& coding, const Light& light, const ProbeResponses& probes, size_t begin, size_t end) {
    constexpr float least_spread_m = 1e-3F;
    const Returns& returns = light.returns;
    const size_t channels = channels_with_total(coding);
    const double bin_width_m = light.probes.bin_width_m;
    Image<float> responses(3 * channels + lanes, end - begin, 2);
    for (size_t r = begin; r < end; ++r) {
        float *values = responses.row(r - begin, 0), *slopes = responses.row(r - begin, 1);
        const double path_m = returns.path_m[r], spread_m = std::max(returns.spread_m[r], least_spread_m);
        const double slope_scale = returns.energy[r] / (2 * spread_m);
        values[channels - 1] = returns.energy[r];
        for (size_t k = 0; k + 1 < channels && returns.energy[r] != 0;
             ++k) {  // two-point Gauss quadrature over the spread
            const Correlation& code = coding.correlations[k];
            const double near = code.at(path_m - spread_m), far = code.at(path_m + spread_m);
            values[k] = returns.energy[r] * ((near + far) / 2 - code.mean());
            slopes[k] = slope_scale * (far - near);
        }
        const auto bin = static_cast<int>(path_m / bin_width_m);
        for (size_t lane = 0; lane < 2 * channels; lane += lanes) {
            Floats before = all(0), after = all(0);
            for (size_t link = light.links.first[r]; link < light.links.first[r + 1]; ++link) {
                const float* probe = probes.at(light.links.probe[link], bin) + lane;
                before += all(light.links.weight[link]) * hn::LoadU(floats, probe);
                after += all(light.links.weight[link]) * hn::LoadU(floats, probe + 2 * channels);
            }
            const Floats response = all(returns.response[r]), rise = response * (after - before);
            hn::StoreU(response * before + rise * all(path_m / bin_width_m - bin), floats, values + channels + lane);
            hn::StoreU(rise * all(1 / bin_width_m), floats, slopes + channels + lane);
        }
    }
    return responses;
}

void sum_returns(const Light& light, int y, const Image<float>& responses, size_t channels, const SignalSum& sum) {
    const uint32_t* first = &light.returns.first[static_cast<size_t>(y) * light.width];
    auto pixels = Image<float>::unset(light.width * channels + lanes, 2);  // [value, slope][pixel][channel]
    for (int x = 0; x < light.width; ++x) {
        for (size_t k = 0; k < channels; k += lanes) {
            Floats values = all(0), slopes = all(0);
            for (size_t r = first[x]; r < first[x + 1]; ++r) {
                for (int more = 0; more < 3; ++more) {
                    const Floats weight = all(sum.weights[layer_of(light.returns.bounces[r] + more)]);
                    values += weight * hn::LoadU(floats, responses.row(r - first[0], 0) + more * channels + k);
                    slopes += weight * hn::LoadU(floats, responses.row(r - first[0], 1) + more * channels + k);
                }
            }
            hn::StoreU(values, floats, pixels.row(0) + x * channels + k);
            hn::StoreU(slopes, floats, pixels.row(1) + x * channels + k);
        }
    }
    for (size_t plane = 0; plane < 2 * channels - 1; ++plane) {
        float* out = sum.signal->row(y, plane == 2 * channels - 2 ? total_plane : pair_plane(0) + plane);
        const float* in = pixels.row(plane % 2) + plane / 2;
        for (int x = 0; x < light.width; ++x) out[x] = in[x * channels];
    }
}

void reduce_rows(const Coding& coding, const Light& light, std::span<const SignalSum> sums) {
    const ProbeResponses probes(coding, light);
    const size_t channels = channels_with_total(coding);
    parallel_for(light.height, [&](size_t y) {
        const uint32_t* first = &light.returns.first[y * light.width];
        const Image<float> responses = respond(coding, light, probes, first[0], first[light.width]);
        for (const SignalSum& sum : sums) sum_returns(light, y, responses, channels, sum);
    });
}

}  // namespace
}  // namespace echolux::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace echolux {

HWY_EXPORT(reduce_rows);

void reduce_with_tables(const Coding& coding, const Light& light, std::span<const SignalSum> sums) {
    HWY_DYNAMIC_DISPATCH(reduce_rows)(coding, light, sums);
}

}  // namespace echolux
#endif
