#include "datasets/dense_histogram.h"

#include "core/error.h"
#include "core/parallel.h"
#include "datasets/figures/colours.h"

namespace echolux {

DenseHistogram::DenseHistogram(const Light& light, double bin_width_m, std::optional<int> bins)
    : light_(light), binning_{bin_width_m} {
    if (!(bin_width_m > 0) || std::isinf(bin_width_m))
        reject("the bins' width must be above 0, but is {}", bin_width_m);
    const double count = bins ? *bins : std::floor(last_arrival_m(light) / bin_width_m) + 1;
    if (count < 1 || count > max_bins)
        reject("a histogram has from 1 to {} bins, but this one would have {:g}", max_bins, count);
    bins_ = static_cast<size_t>(count);
}

void DenseHistogram::fill_row(int y, std::span<float> row) const {
    parallel_for(light_.width, [&](size_t x) {
        const std::span<float> bins = row.subspan(x * bins_, bins_);
        std::ranges::fill(bins, 0);
        add_histogram(light_, y * light_.width + x, binning_, bins);
    });
}

Binning flight_binning(const Light& light, int count) {
    const Limits direct_m = robust_limits(light.returns.path_m, 0.005);
    return {(1.35 * direct_m.high - direct_m.low) / count, direct_m.low};
}

Image<float> time_slices(const Light& light, Binning binning, int count) {
    auto slices = Image<float>::unset(light.width, light.height, count);
    parallel_for(light.height, [&](int y) {
        std::vector<float> bins;
        for (int x = 0; x < light.width; ++x) {
            bins.assign(count, 0);
            add_histogram(light, y * light.width + x, binning, bins);
            for (int bin = 0; bin < count; ++bin) slices.at(x, y, bin) = bins[bin];
        }
    });
    return slices;
}

Image<float> layered_response(const Light& light, size_t pixel, Binning binning, int bins) {
    Image<float> response(bins, layer_count);
    for (int layer = 0; layer < layer_count; ++layer) {
        std::array<float, layer_count> weights{};
        weights[layer] = 1;
        add_histogram(light, pixel, binning, {response.row(layer), static_cast<size_t>(bins)}, weights);
    }
    return response;
}

}  // namespace echolux
