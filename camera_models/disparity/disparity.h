#pragma once

#include "camera_models/disparity/options.h"
#include "core/light_field.h"
#include "core/progress.h"

namespace echolux {

/// The classical decoder: the centre view's disparity in pixels, with `ViewGrid`'s sign. Every pixel gets one.
Image<float> estimate_disparity(const Views& views, const MatchingOptions& options = {},
                                const ProgressListener& listener = {});

/// The disparities that the scene spans, from a coarse search.
DisparityRange measure_disparity_range(const Views& views);

}  // namespace echolux
