#pragma once

#include <functional>

#include "core/transient.h"

namespace echolux {

/// Impulse responses from another renderer or from a measurement, for an emitter at the lens.
struct ForeignHistograms {
    double bin_width_m = 0.015;
    double first_bin_m = 0;  ///< the path that bin 0 stands for
    size_t bins = 0;
    /// Adds one pixel's energies to `bins` zeros. Called from many threads.
    std::function<void(size_t pixel, std::span<float> energy)> read;
};

/// The light near twice a pixel's range is taken as direct, and the rest as indirect. `range_m` may be empty: it is
/// then that of each pixel's first return.
Transient transient_from_histograms(const Lens& lens, const ForeignHistograms& histograms, Image<float> range_m);

/// Direct light alone, on diffuse surfaces. A range that is not above 0 means that there is no surface.
Transient transient_from_range(const Lens& lens, Image<float> range_m, const Image<float>& albedo);

}  // namespace echolux
