#include "camera_models/tof/signal.h"

#include <numeric>

#include "camera_models/tof/optics.h"
#include "camera_models/tof/reductions.h"
#include "camera_models/tof/rows.h"
#include "core/parallel.h"
#include "core/phasors.h"

namespace echolux {
namespace {

void reduce_to_waves(const Coding& coding, const Light& light, std::span<const SignalSum> sums) {
    std::vector<double> frequencies_hz{0};
    frequencies_hz.insert(frequencies_hz.end(), coding.wave_frequencies_hz.begin(), coding.wave_frequencies_hz.end());
    std::vector<PhasorSum> phasor_sums;
    for (const auto& [weights, signal] : sums) {
        std::vector<float*> planes{signal->row(0, total_plane), nullptr};
        for (size_t plane = pair_plane(0); plane < 2 * frequencies_hz.size(); ++plane)
            planes.push_back(signal->row(0, plane));
        phasor_sums.push_back({weights, std::move(planes)});
    }
    reduce_to_phasors(light, frequencies_hz, phasor_sums);
}

void sum_ambient_response(const Light& light, std::span<const SignalSum> sums) {
    parallel_for(light.height, [&](size_t y) {
        const uint32_t* first = &light.returns.first[y * light.width];
        std::vector<double> running(first[light.width] - first[0] + 1);  // which spares each pixel a loop
        std::inclusive_scan(light.returns.response.data() + first[0],
                            light.returns.response.data() + first[light.width], running.begin() + 1, std::plus(), 0.0);
        for (const auto& [weights, signal] : sums) {
            float* out = signal->row(y, ambient_plane);
            for (int x = 0; x < light.width; ++x)
                out[x] = weights[direct_layer] * (running[first[x + 1] - first[0]] - running[first[x] - first[0]]);
        }
    });
}

void reduce(const Camera& camera, const Light& light, const Lens& light_lens, std::span<const SignalSum> sums) {
    const Lens lens = signal_lens(camera, light_lens);
    for (const SignalSum& sum : sums) *sum.signal = Signal::unset(lens.width, lens.height, signal_planes(camera));
    if (camera.spad) return reduce_to_zones(*camera.spad, lens, light, light_lens, sums);
    (camera.coding.is_sharp() ? reduce_with_tables : reduce_to_waves)(camera.coding, light, sums);
    sum_ambient_response(light, sums);
    if (camera.aperture_m == 0) return;
    for (const SignalSum& sum : sums) defocus(camera, light, light_lens, *sum.signal);
}

}  // namespace

Lens signal_lens(const Camera& camera, const Lens& light_lens) {
    return camera.spad ? camera.lens.value_or(light_lens) : light_lens;
}

int signal_planes(const Camera& camera) {
    return pair_plane(camera.coding.is_sharp() ? camera.channels.size() : camera.coding.wave_frequencies_hz.size());
}

std::vector<int> planes_of_channel(const Camera& camera, std::optional<int> channel) {
    std::vector<int> planes(channel ? pair_plane(0) : signal_planes(camera));
    std::iota(planes.begin(), planes.end(), 0);
    if (!channel) return planes;
    for (const Coding::Term& term : camera.coding.terms_of(*channel)) {
        planes.insert(planes.end(), {pair_plane(term.wave), pair_plane(term.wave) + 1});
    }
    return planes;
}

Signal reduce_light(const Camera& camera, const Light& light, const Lens& light_lens, LayerWeights weights) {
    Signal signal;
    reduce(camera, light, light_lens, std::array{SignalSum{weights, &signal}});
    return signal;
}

LayerSignals reduce_light_by_layer(const Camera& camera, const Light& light, const Lens& light_lens) {
    LayerSignals layers;
    std::array<SignalSum, layer_count> sums{};
    for (int layer = 0; layer < layer_count; ++layer) {
        sums[layer].weights[layer] = 1;
        sums[layer].signal = &layers[layer];
    }
    reduce(camera, light, light_lens, sums);
    return layers;
}

Signal mix_layers(const LayerSignals& layers, LayerWeights weights, std::span<const float> gain) {
    Signal mixed = Signal::unset(layers[0].width(), layers[0].height(), layers[0].planes());
    const size_t width = mixed.width();
    parallel_for(static_cast<size_t>(mixed.height()) * mixed.planes(), [&, weights, width](size_t row) {
        const float *direct = &layers[0][row * width], *second = &layers[1][row * width],
                    *later = &layers[2][row * width];
        float* out = &mixed[row * width];
        for (size_t x = 0; x < width; ++x)
            out[x] = weights[0] * direct[x] + weights[1] * second[x] + weights[2] * later[x];
        if (gain.empty()) return;
        std::transform(out, out + width, &gain[row % mixed.height() * width], out, std::multiplies());
    });
    return mixed;
}

void change_signal(const Camera& camera, const SignalChange& change, Signal& signal, std::optional<int> channel) {
    const std::vector<int> planes = planes_of_channel(camera, channel);
    const size_t width = signal.width();
    parallel_for(signal.height(), [&](size_t y) {
        for (const int plane : planes) {
            const std::span<float> row(signal.row(y, plane), width);
            if (plane >= pair_plane(0) && plane % 2 == 0 && !change.extra_path_m.empty()) {
                float* other = signal.row(y, plane + 1);
                delay_pair(camera.coding.wave_frequency_hz(plane / 2 - 1),
                           change.extra_path_m.subspan(y * width, width), {row.data(), other}, {row.data(), other});
            }
            const std::span<const float> gain = plane == ambient_plane ? change.ambient_gain : change.gain;
            if (!gain.empty()) std::ranges::transform(row, gain.subspan(y * width), row.begin(), std::multiplies());
        }
    });
}

}  // namespace echolux
