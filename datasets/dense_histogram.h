#pragma once

#include <optional>
#include <span>

#include "core/histogram.h"

namespace echolux {

/// Every pixel's impulse response in even bins from a path of 0, made a row at a time.
class DenseHistogram {
public:
    static constexpr int max_bins = 100'000;

    /// By default there are enough bins for all the light. `light` must outlive this.
    DenseHistogram(const Light& light, double bin_width_m, std::optional<int> bins);

    size_t bins() const { return bins_; }
    /// Overwrites [column][bin].
    void fill_row(int y, std::span<float> row) const;

private:
    const Light& light_;
    Binning binning_;
    size_t bins_;
};

/// `count` bins from the first direct light until a while after the last.
Binning flight_binning(const Light& light, int count);

/// An image of the light that arrives in each of `count` bins.
Image<float> time_slices(const Light& light, Binning binning, int count);

/// One pixel's impulse response, with a row for each layer.
Image<float> layered_response(const Light& light, size_t pixel, Binning binning, int bins);

}  // namespace echolux
