#pragma once

#include <cstdint>
#include <vector>

namespace echolux {

/// Errors are prediction less truth, over the pixels that have a prediction; NaN if none has.
struct Scores {
    uint64_t pixels = 0;
    double coverage = 0;
    double mae_m = 0, rmse_m = 0, median_m = 0, iqr_m = 0;
    double absolute_relative = 0, squared_relative_m = 0;
    double within_4_percent = 0;  ///< of all the pixels, so that a missing prediction counts as wrong
};

/// Gathers any number of pixels in fixed memory. Quantiles are within 0.05%.
class ScoreSheet {
public:
    ScoreSheet();

    /// A prediction that is not finite and above 0 is missing.
    void add(float predicted_m, float true_m);
    Scores scores() const;

private:
    double quantile_m(double share) const;

    uint64_t pixels_ = 0, covered_ = 0, close_ = 0;
    double absolute_ = 0, squared_ = 0, absolute_relative_ = 0, squared_relative_ = 0;
    std::vector<uint64_t> histogram_;
};

}  // namespace echolux
