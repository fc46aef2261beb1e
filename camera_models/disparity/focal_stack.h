#pragma once

#include <span>
#include <vector>

#include "camera_models/disparity/options.h"
#include "camera_models/disparity/views_ref.h"

namespace echolux {

/// Where the slices of a stack are focused: nearest first, in equal steps of disparity.
struct FocusPlanes {
    std::vector<float> disparity_px;
    std::vector<float> focus_m;  ///< z; infinite at and past infinity's disparity, and 0 if the baseline is unknown
};

/// Without a baseline and a focal length, distances mean nothing, so the stack spans the scene unless the options give
/// disparities. `scene` is the range of the truth, if that is known; otherwise it is measured from the views.
FocusPlanes focus_planes(const FocalStackOptions& options, const ViewsRef& views, double focal_px,
                         const std::optional<DisparityRange>& scene = {});

/// For each disparity, a plane with the mean of all views, shifted so that they agree at that disparity.
Image<Vec3> refocus(const ViewsRef& views, std::span<const float> disparities_px);

}  // namespace echolux
