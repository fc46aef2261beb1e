#pragma once

#include <span>
#include <vector>

#include "camera_models/disparity/options.h"
#include "camera_models/disparity/views_ref.h"

namespace echolux {

/// The disparities that are tried: `count` multiples of 1 / `per_px`.
struct LabelRange {
    int per_px = 1, first = 0, count = 0;

    float disparity_px(float label) const { return (first + label) / per_px; }
};

inline constexpr int matching_groups = 4;

/// The views that are matched with the centre: the grid's quarters, clockwise from the lower right. A straight edge
/// that hides a point from some views leaves at least one quarter whole. A single row has two empty groups.
std::vector<int> matching_group(const ViewGrid& grid, int group, int reach = max_views_per_side);

/// Compares views with the centre one, on the square roots of their values, which evens out shot noise.
class Matcher {
public:
    explicit Matcher(const ViewsRef& views);

    /// The centre view as it is compared, in three planes. Its mean is about a half, whatever the exposure.
    const Image<float>& guide() const { return guide_; }
    /// Its standard deviation from view to view where there is least detail.
    float noise() const { return noise_; }

    /// For each blend, a plane for each label: the mean cost over the views, from 0 to 1. A view that does not see
    /// the place costs 1.
    std::vector<Image<float>> costs(std::span<const int> views, LabelRange labels,
                                    std::span<const CostWeights> blends) const;

private:
    Image<float> encoded(std::span<const int> views) const;

    ViewsRef views_;
    float gain_, noise_;
    Image<float> guide_;
};

}  // namespace echolux
