#pragma once

#include <string>
#include <vector>

#include "camera_models/disparity/options.h"
#include "camera_models/disparity/views_ref.h"
#include "core/progress.h"

namespace echolux {

/// The classical decoder: the centre view's disparity in pixels, with `ViewGrid`'s sign. Every pixel gets one.
Image<float> estimate_disparity(const ViewsRef& views, const MatchingOptions& options = {},
                                const ProgressListener& listener = {});

/// The disparities that the scene spans, from a coarse search.
DisparityRange measure_disparity_range(const ViewsRef& views);

struct CostFeature {
    std::string name;  ///< such as "group2/census" or "all/0.25*sad+0.75*grad"
    Image<float> disparity_px;
};

/// The disparity that wins under each cost and each blend of two, for each group of views and for all together.
std::vector<CostFeature> cost_features(const ViewsRef& views, const MatchingOptions& options = {},
                                       const ProgressListener& listener = {});

/// The decoder's last step, a weighted median that follows the centre view's edges, for a map from anywhere.
Image<float> refine_disparity(const ViewsRef& views, const Image<float>& disparity_px, std::optional<int> radius_px);

}  // namespace echolux
