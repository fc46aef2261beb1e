#pragma once

#include "camera_models/decoders/decoder.h"
#include "core/random.h"

namespace echolux {

/// A diffuse wall straight ahead, with no multipath.
struct Conditions {
    double range_m = 2, albedo = 0.5, ambient_w_m2 = 0, exposure_s = 1e-3;
};

/// Errors are taken around the unambiguous range, and are NaN where no trial counts towards them.
struct Performance {
    double bias_m = NAN, precision_m = NAN;  ///< mean and standard deviation, over the trials that unwrapped rightly
    double noise_free_bias_m = NAN;
    double bound_m = NAN;       ///< Cramer-Rao, with albedo and ambient light unknown
    double mean_error_m = NAN;  ///< absolute, over all that decoded
    double saturated_share = 0, undecoded_share = 0, wrongly_unwrapped_share = 0;
};

/// Measures one pixel on the axis many times: fixed patterns, maps and spatial filters are off, and a setting that is
/// a range takes its middle.
class Analyzer {
public:
    Analyzer(const Camera& camera, int trials);

    Performance measure(const Conditions& conditions, RandomKey key) const;

private:
    Camera camera_;
    Lens lens_;  ///< has a pixel for each trial
    Decoder decoder_;
};

}  // namespace echolux
