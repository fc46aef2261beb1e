#include "core/histogram.h"

#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/histogram.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which compiles this file once for each instruction set.
#include "core/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace echolux::HWY_NAMESPACE {
namespace {

using namespace simd;

/// Indirect light over a run of the probes' bins, here called cells. Cell i spans the excess paths from i - 1/2 to
/// i + 1/2 of their width, but cell 0 begins at 0: no echo outruns the straight path.
struct Cells {
    int first = 0, end = 0;
    std::vector<float> energy;
    std::vector<float> remaining;  ///< of each cell and all later ones, which keeps the faint tail's precision
};

/// Blends a return's probes, as far as they reach into the cells from `first` up to `end`.
void blend_probes(const Light& light, size_t r, std::array<float, 2> weights, int first, int end, Cells& cells) {
    const Links& links = light.links;
    const Probes& probes = light.probes;
    const auto for_each_histogram = [&](auto visit) {
        for (size_t link = links.first[r]; link < links.first[r + 1]; ++link) {
            for (size_t later = 0; later < 2; ++later) {
                const size_t h = 2 * size_t{links.probe[link]} + later;
                const int from = std::max(first, probes.first_bin[h]), to = std::min(end, probes.end_bin(h));
                if (weights[later] != 0 && from < to) visit(h, from, to, weights[later] * links.weight[link]);
            }
        }
    };
    cells.first = end, cells.end = first;
    for_each_histogram([&](size_t /*h*/, int from, int to, float /*weight*/) {
        cells.first = std::min(cells.first, from), cells.end = std::max(cells.end, to);
    });
    cells.energy.assign(std::max(0, cells.end - cells.first) + 2 * lanes, 0);
    for_each_histogram([&](size_t h, int from, int to, float weight) {
        const size_t start = probes.first[h] + (from - probes.first_bin[h]), stop = start + (to - from);
        const Floats scale = all(weight * probes.scale[h] / Links::whole);
        float* sum = &cells.energy[from - cells.first];
        for (Cursor at{probes.code.size(), start}; at.at < stop; ++at, sum += lanes) {
            const Floats code = hn::ConvertTo(floats, hn::PromoteTo(integers, at.load(probes.code.data())));
            const Floats energy = hn::IfThenElseZero(hn::FirstN(floats, std::min(stop - at.at, lanes)), code * code);
            hn::StoreU(hn::MulAdd(energy, scale, hn::LoadU(floats, sum)), floats, sum);
        }
    });
    cells.remaining.resize(cells.energy.size());
    std::inclusive_scan(cells.energy.rbegin(), cells.energy.rend(), cells.remaining.rbegin());
}

/// The energy after each of a vector of places, which count in cells from the start of the first.
Floats remaining_after(const Cells& cells, double first_place, double cells_per_bin) {
    const int count = cells.end - cells.first, base = static_cast<int>(std::clamp<double>(first_place, 0, count));
    const Floats place = hn::Clamp(hn::MulAdd(hn::Iota(floats, 0), all(cells_per_bin), all(first_place - base)), all(0),
                                   all(count - base));
    const Floats cell = hn::Floor(place);
    Floats left = all(1) + cell - place;
    left = hn::IfThenElse(cell == all(-cells.first - base), hn::Min(all(1), left + left), left);
    const auto read = [&](const float* values) {
        // Bins that are finer than the cells stay within one vector of them, and a shuffle is quicker than a gather.
        if (cells_per_bin > 0.9) return hn::GatherIndex(floats, values, hn::ConvertTo(integers, cell));
        const auto lane = hn::ConvertTo(integers, hn::Min(cell, all(lanes - 1)));
        return hn::TableLookupLanes(hn::LoadU(floats, values), hn::IndicesFromVec(floats, lane));
    };
    return read(&cells.remaining[base + 1]) + left * read(&cells.energy[base]);
}

/// `arrival_m` counts from the start of the first bin.
void add_indirect(const Light& light, size_t r, std::array<float, 2> weights, double arrival_m, double bin_width_m,
                  std::span<float> bins) {
    thread_local Cells cells;
    thread_local std::vector<float> edges;
    const double cells_per_bin = bin_width_m / light.probes.bin_width_m;
    const double origin = 0.5 - arrival_m / light.probes.bin_width_m;  // where the first bin starts, in cells
    const auto cell_at = [](double place) { return static_cast<int>(std::floor(std::clamp(place, -1e9, 1e9))); };
    blend_probes(light, r, weights, cell_at(origin), cell_at(origin + bins.size() * cells_per_bin) + 1, cells);
    if (cells.first >= cells.end) return;

    const auto bin_at = [&](int cell) { return std::clamp<double>((cell - origin) / cells_per_bin, 0, bins.size()); };
    const auto first = static_cast<size_t>(bin_at(cells.first));
    const size_t count = static_cast<size_t>(std::ceil(bin_at(cells.end))) - first;
    edges.resize(count + lanes + 1);
    for (size_t edge = 0; edge <= count; edge += lanes) {
        const double place = origin + (first + edge) * cells_per_bin - cells.first;
        hn::StoreU(remaining_after(cells, place, cells_per_bin), floats, &edges[edge]);
    }
    for (Cursor bin{count}; bin; ++bin) {
        const Floats energy = hn::LoadU(floats, &edges[bin.at]) - hn::LoadU(floats, &edges[bin.at + 1]);
        bin.store(bin.load(&bins[first]) + hn::Max(energy, all(0)), &bins[first]);
    }
}

}  // namespace
}  // namespace echolux::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace echolux {
namespace {

HWY_EXPORT(add_indirect);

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

}  // namespace

void add_histogram(const Light& light, size_t pixel, Binning binning, std::span<float> bins,
                   std::array<float, layer_count> layer_weights) {
    const Returns& returns = light.returns;
    for (size_t r = returns.first[pixel]; r < returns.first[pixel + 1]; ++r) {
        const auto weight = [&](int more_bounces) {
            return layer_weights[layer_of(returns.bounces[r] + more_bounces)];
        };
        const double arrival_m = returns.path_m[r] - binning.start_m;
        const double reach_m = half_width_per_spread * returns.spread_m[r];
        add_box(bins, (arrival_m - reach_m) / binning.width_m, (arrival_m + reach_m) / binning.width_m,
                weight(0) * returns.energy[r]);
        const std::array indirect{weight(1) * returns.response[r], weight(2) * returns.response[r]};
        HWY_DYNAMIC_DISPATCH(add_indirect)(light, r, indirect, arrival_m, binning.width_m, bins);
    }
}

double last_arrival_m(const Light& light) {
    const Probes& probes = light.probes;
    double last_m = 0;
    for (size_t r = 0; r < light.returns.size(); ++r) {
        double delay_m = half_width_per_spread * light.returns.spread_m[r];
        for (size_t link = light.links.first[r]; link < light.links.first[r + 1]; ++link) {
            const size_t probe = light.links.probe[link];
            delay_m = std::max(delay_m,
                               std::max(probes.end_bin(2 * probe), probes.end_bin(2 * probe + 1)) * probes.bin_width_m);
        }
        last_m = std::max(last_m, light.returns.path_m[r] + delay_m);
    }
    return last_m;
}

}  // namespace echolux
#endif
