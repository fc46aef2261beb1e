#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "core/image.h"

namespace echolux {

/// The HCI benchmark leaves this much of each edge unscored.
inline constexpr int hci_border_px = 15;

/// The HCI benchmark's metrics, as docs/evaluation.md defines them. A metric is NaN if no pixel counts towards it.
struct DisparityScores {
    static constexpr std::array<std::string_view, 7> names{"coverage", "badpix_0.07", "badpix_0.03", "badpix_0.01",
                                                           "mse_x100", "q25",         "bumpiness"};
    uint64_t pixels = 0;
    std::array<double, names.size()> values{};
};

/// Scores one picture. Where the truth is not finite there is none, and a prediction that is not finite is missing.
DisparityScores score_disparity(const Image<float>& predicted_px, const Image<float>& true_px, int border_px);

}  // namespace echolux
