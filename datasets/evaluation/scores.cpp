#include "datasets/evaluation/scores.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/constants.h"

namespace echolux {
namespace {

// An error's bin is its float's exponent and first ten bits of mantissa, counted away from a middle bin for 0.
constexpr int dropped_bits = 13;
constexpr int code_of(float size_m) { return static_cast<int>(std::bit_cast<uint32_t>(size_m) >> dropped_bits); }
constexpr int zero_code = code_of(0x1p-24F), middle_bin = code_of(0x1p24F) - zero_code;

int bin_of(float error_m) {
    const int steps = std::clamp(code_of(std::abs(error_m)) - zero_code, 0, middle_bin);
    return middle_bin + (error_m < 0 ? -steps : steps);
}

double centre_m(int bin) {
    if (bin == middle_bin) return 0;
    const uint32_t code = zero_code + std::abs(bin - middle_bin);
    return std::copysign(std::bit_cast<float>((2 * code + 1) << (dropped_bits - 1)), bin - middle_bin);
}

}  // namespace

ScoreSheet::ScoreSheet() : histogram_(2 * middle_bin + 1) {}

void ScoreSheet::add(float predicted_m, float true_m) {
    ++pixels_;
    if (!std::isfinite(predicted_m) || predicted_m <= 0) return;
    const double error_m = static_cast<double>(predicted_m) - true_m, relative = std::abs(error_m) / true_m;
    ++covered_;
    close_ += std::max(predicted_m, true_m) < 1.04 * std::min(predicted_m, true_m);
    absolute_ += std::abs(error_m);
    squared_ += square(error_m);
    absolute_relative_ += relative;
    squared_relative_ += relative * std::abs(error_m);
    ++histogram_[bin_of(error_m)];
}

double ScoreSheet::quantile_m(double share) const {
    if (covered_ == 0) return NAN;
    const auto error_of_rank = [&](uint64_t rank) {
        int bin = 0;
        for (uint64_t passed = histogram_[0]; passed <= rank;) passed += histogram_[++bin];
        return centre_m(bin);
    };
    const double place = share * (covered_ - 1);
    return std::lerp(error_of_rank(std::floor(place)), error_of_rank(std::ceil(place)), place - std::floor(place));
}

Scores ScoreSheet::scores() const {
    const double pixels = pixels_, covered = covered_;
    return {.pixels = pixels_,
            .coverage = covered / pixels,
            .mae_m = absolute_ / covered,
            .rmse_m = std::sqrt(squared_ / covered),
            .median_m = quantile_m(0.5),
            .iqr_m = quantile_m(0.75) - quantile_m(0.25),
            .absolute_relative = absolute_relative_ / covered,
            .squared_relative_m = squared_relative_ / covered,
            .within_4_percent = close_ / pixels};
}

}  // namespace echolux
