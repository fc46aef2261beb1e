// Sharp codes. Direct light looks its exact path up. Each probe is correlated once for each of the few bins over which
// the returns that use it lie, and a return interpolates between two of those.
#include <numeric>

#include "camera_models/tof/reductions.h"
#include "core/parallel.h"
#include "core/transient_file.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "camera_models/tof/tables.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which compiles this file once for each instruction set.
#include "core/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace echolux::HWY_NAMESPACE {
namespace {

using namespace simd;

class ProbeResponses {
public:
    ProbeResponses(const Coding& coding, const Light& light) : channels_(coding.correlations.size()) {
        const Probes& probes = light.probes;
        std::vector<int> last_bin(probes.size(), -1);
        first_bin_.assign(probes.size(), std::numeric_limits<int>::max());
        for (size_t r = 0; r < light.returns.size(); ++r) {
            if (light.returns.path_m[r] > max_path_bins * probes.bin_width_m) {
                reject("a surface at a path of {:g} m is too far for a sharp code, which reaches {} bins of {:g} m",
                       light.returns.path_m[r], max_path_bins, probes.bin_width_m);
            }
            const auto bin = static_cast<int>(light.returns.path_m[r] / probes.bin_width_m);
            for (size_t link = light.links.first[r]; link < light.links.first[r + 1]; ++link) {
                const size_t probe = light.links.probe[link];
                first_bin_[probe] = std::min(first_bin_[probe], bin);
                last_bin[probe] = std::max(last_bin[probe], bin + 1);
            }
        }
        int lowest = 0, end = 0;
        for (size_t probe = 0; probe < probes.size(); ++probe) {
            const int bins = last_bin[probe] < 0 ? 0 : last_bin[probe] - first_bin_[probe] + 1;
            start_.push_back(start_.back() + bins * 2 * channels_);
            for (const size_t h : {2 * probe, 2 * probe + 1}) {
                lowest = std::min(lowest, probes.first_bin[h]);
                end = std::max<int>(end,
                                    last_bin[probe] + probes.first_bin[h] + static_cast<int>(probes.codes(h).size()));
            }
        }
        Image<float> codes(end - lowest + lanes, channels_);
        for (size_t k = 0; k < channels_; ++k) {
            const Correlation& code = coding.correlations[k];
            for (int bin = lowest; bin < end; ++bin)
                codes.at(bin - lowest, k) = code.at(bin * probes.bin_width_m) - code.mean();
        }
        values_.resize(start_.back() + lanes);
        parallel_for(2 * probes.size(), [&](size_t h) { correlate(probes, h, codes, lowest); });
    }

    /// [this bin, the next][histogram][channel]; a whole vector may be read from any of them.
    const float* at(size_t probe, int bin) const {
        return &values_[start_[probe] + (bin - first_bin_[probe]) * 2 * channels_];
    }

private:
    void correlate(const Probes& probes, size_t h, const Image<float>& codes, int lowest_bin) {
        const std::span<const uint8_t> histogram = probes.codes(h);
        std::vector<float> irradiance(histogram.size() + lanes);
        const float scale = probes.scale[h] / Links::whole;
        for (size_t bin = 0; bin < histogram.size(); ++bin) irradiance[bin] = scale * square<float>(histogram[bin]);
        const size_t probe = h / 2;
        for (size_t step = 0; start_[probe] + step * 2 * channels_ < start_[probe + 1]; ++step) {
            for (size_t k = 0; k < channels_; ++k) {
                const float* code = codes.row(k) + first_bin_[probe] + step + probes.first_bin[h] - lowest_bin;
                Floats sum = all(0);
                for (size_t bin = 0; bin < histogram.size(); bin += lanes) {
                    sum += hn::LoadU(floats, &irradiance[bin]) * hn::LoadU(floats, code + bin);
                }
                values_[start_[probe] + (2 * step + h % 2) * channels_ + k] = hn::GetLane(hn::SumOfLanes(floats, sum));
            }
        }
    }

    size_t channels_;
    std::vector<int> first_bin_;
    std::vector<size_t> start_{0};
    std::vector<float> values_;
};

/// The values (plane 0) and slopes (plane 1) of a row's returns: a row for each, of [direct, two-bounce,
/// later][channel].
Image<float> respond(const Coding& coding, const Light& light, const ProbeResponses& probes, size_t begin, size_t end) {
    constexpr float least_spread_m = 1e-3F;
    const Returns& returns = light.returns;
    const size_t channels = coding.correlations.size();
    const double bin_width_m = light.probes.bin_width_m;
    Image<float> responses(3 * channels + lanes, end - begin, 2);
    for (size_t r = begin; r < end; ++r) {
        float *values = responses.row(r - begin, 0), *slopes = responses.row(r - begin, 1);
        const double path_m = returns.path_m[r], spread_m = std::max(returns.spread_m[r], least_spread_m);
        const double slope_scale = returns.energy[r] / (2 * spread_m);
        for (size_t k = 0; k < channels; ++k) {  // two-point Gauss quadrature over the spread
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
    for (size_t plane = 0; plane < 2 * channels; ++plane) {
        float* out = sum.signal->row(y, pair_plane(0) + plane);
        const float* in = pixels.row(plane % 2) + plane / 2;
        for (int x = 0; x < light.width; ++x) out[x] = in[x * channels];
    }
}

void reduce_rows(const Coding& coding, const Light& light, std::span<const SignalSum> sums) {
    const ProbeResponses probes(coding, light);
    const size_t channels = coding.correlations.size();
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
