#pragma once

#include "core/image.h"

namespace echolux {

inline constexpr int max_filter_radius_px = 20;

/// He et al.'s guided filter: in each window the result is a linear function of the guide's three planes, so it smooths
/// up to the guide's edges and not across them. Steps in the guide of less than `contrast` do not count as edges.
class GuidedFilter {
public:
    GuidedFilter(const Image<float>& guide, int radius_px, float contrast);

    /// Filters each plane in place.
    void apply(Image<float>& planes) const;

private:
    const Image<float>& guide_;
    int radius_px_;
    Image<float> windows_;  ///< the mean colour, and the upper triangle of the inverse covariance
};

/// Each pixel becomes the median of its window, in which pixels weigh less the more their colour in the guide differs
/// from its own, down to 0 at `contrast`. Values that are not finite have no weight.
Image<float> weighted_median(const Image<float>& values, const Image<float>& guide, int radius_px, float contrast);

}  // namespace echolux
