#pragma once

#include "camera_models/disparity/views_ref.h"
#include "datasets/figures/figure.h"

namespace echolux {

/// The centre view, the grid of all views, and a row's and a column's epipolar images.
std::vector<Panel> view_panels(const std::string& name, ViewsRef views);

/// The whole sensor, and a few lenslets from its middle and its corner.
std::vector<Panel> lenslet_panels(const Image<float>& raw, const std::string& unit);

/// Linear colours, three numbers for each pixel, as a screen shows them.
Image<Colour> shown_picture(std::span<const float> rgb, int width);

}  // namespace echolux
