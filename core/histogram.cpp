#include "core/histogram.h"

#include "core/constants.h"

namespace echolux {
namespace {

/// A uniform spread reaches this many standard deviations to each side.
const double half_width_per_spread = std::sqrt(3.0);

/// Spreads energy evenly from `low` to `high`, which count in bins.
void add_box(std::span<float> bins, double low, double high, float energy) {
    const auto end = static_cast<double>(bins.size());
    if (high < 0 || low >= end) return;
    const auto first = static_cast<size_t>(std::max(low, 0.0));
    if (low >= 0 && high <= static_cast<double>(first + 1)) {
        bins[first] += energy;
        return;
    }
    const double density = energy / (high - low);
    for (size_t bin = first; static_cast<double>(bin) < std::min(high, end); ++bin) {
        bins[bin] += density * (std::min<double>(high, bin + 1) - std::max<double>(low, bin));
    }
}

/// The blend of a return's probes in one layer, on the probes' own bins from `first_bin` on.
struct Excess {
    int first_bin = 0;
    std::vector<float> irradiance;
};

Excess blend_probes(const Light& light, size_t r, std::array<float, 2> histogram_weights) {
    const Links& links = light.links;
    const Probes& probes = light.probes;
    const auto for_each_histogram = [&](auto visit) {
        for (size_t link = links.first[r]; link < links.first[r + 1]; ++link) {
            for (size_t later = 0; later < 2; ++later) {
                const float weight = histogram_weights[later] * links.weight[link] / Links::whole;
                if (weight != 0) visit(2 * links.probe[link] + later, weight);
            }
        }
    };
    Excess excess;
    int end_bin = 0;
    for_each_histogram([&](size_t h, float /*weight*/) {
        excess.first_bin = std::min(excess.first_bin, probes.first_bin[h]);
        end_bin = std::max(end_bin, probes.first_bin[h] + static_cast<int>(probes.codes(h).size()));
    });
    excess.irradiance.resize(end_bin - excess.first_bin);
    for_each_histogram([&](size_t h, float weight) {
        float* bin = excess.irradiance.data() + probes.first_bin[h] - excess.first_bin;
        const float scale = weight * probes.scale[h];
        for (const uint8_t code : probes.codes(h)) *bin++ += scale * static_cast<float>(code * code);
    });
    return excess;
}

}  // namespace

void add_histogram(const Light& light, size_t pixel, Binning binning, std::span<float> bins,
                   std::array<float, layer_count> layer_weights) {
    const Returns& returns = light.returns;
    const double step = light.probes.bin_width_m / binning.width_m;
    for (size_t r = returns.first[pixel]; r < returns.first[pixel + 1]; ++r) {
        const auto weight = [&](int more_bounces) {
            return layer_weights[layer_of(returns.bounces[r] + more_bounces)];
        };
        const double arrival = (returns.path_m[r] - binning.start_m) / binning.width_m;
        const double reach = half_width_per_spread * returns.spread_m[r] / binning.width_m;
        add_box(bins, arrival - reach, arrival + reach, weight(0) * returns.energy[r]);

        const Excess excess =
            blend_probes(light, r, {weight(1) * returns.response[r], weight(2) * returns.response[r]});
        for (int index = 0; index < static_cast<int>(excess.irradiance.size()); ++index) {
            if (excess.irradiance[index] == 0) continue;
            const int bin = excess.first_bin + index;
            const double low = bin == 0 ? 0 : bin - 0.5;  // no echo outruns the straight path
            add_box(bins, arrival + low * step, arrival + (bin + 0.5) * step, excess.irradiance[index]);
        }
    }
}

double last_arrival_m(const Light& light) {
    const Probes& probes = light.probes;
    const auto end_bin = [&](size_t h) { return probes.first_bin[h] + static_cast<int>(probes.codes(h).size()); };
    double last_m = 0;
    for (size_t r = 0; r < light.returns.size(); ++r) {
        double delay_m = half_width_per_spread * light.returns.spread_m[r];
        for (size_t link = light.links.first[r]; link < light.links.first[r + 1]; ++link) {
            const size_t probe = light.links.probe[link];
            delay_m = std::max(delay_m, std::max(end_bin(2 * probe), end_bin(2 * probe + 1)) * probes.bin_width_m);
        }
        last_m = std::max(last_m, light.returns.path_m[r] + delay_m);
    }
    return last_m;
}

}  // namespace echolux
