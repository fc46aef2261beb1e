#pragma once

#include <optional>

namespace echolux {

class Config;

inline constexpr double max_disparity_px = 64;

/// In pixels between neighbouring views, so `low_px` is the far end.
struct DisparityRange {
    double low_px = 0, high_px = 0;

    bool operator==(const DisparityRange&) const = default;
};

/// A light-field camera's section `focal_stack`. The defaults are DDFF's.
struct FocalStackOptions {
    static FocalStackOptions from_config(const Config& focal_stack);

    int slices = 10;
    double near_m = 0.5, far_m = 7;
    std::optional<DisparityRange> range;  ///< in place of the two distances
    bool spans_scene = false;             ///< from each scene's nearest to its farthest surface, in place of either
};

/// How much of each matching cost goes into a blend.
struct CostWeights {
    float sad = 0, grad = 0, census = 0, zncc = 0;
};

/// A light-field camera's section `decoder`, as docs/disparity.md describes it.
struct MatchingOptions {
    static MatchingOptions from_config(const Config& decoder);

    std::optional<DisparityRange> range;  ///< where to search; without one, a coarse search finds it
    int labels_per_px = 0;                ///< 0 suits them to the range and the grid
    // Each of these suits the noise unless it is given.
    std::optional<CostWeights> weights;
    std::optional<int> aggregation_radius_px, median_radius_px;
};

}  // namespace echolux
