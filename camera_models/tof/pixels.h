#pragma once

#include <vector>

#include "camera_models/tof/signal.h"

namespace echolux {

/// How each pixel of one row differs from the ideal one: vignetting, fixed patterns and drift, with a change on top.
struct PixelRow {
    PixelRow(const Camera& camera, const Settings& settings, const Lens& lens, int y, const SignalChange& change);

    std::vector<float> gain, ambient_gain;
    std::vector<float> extra_path_m, offset_dn;  ///< empty where all are 0
};

/// Throws an InputError unless the camera's measured maps have the lens's size.
void require_maps_fit(const Camera& camera, const Lens& lens);

}  // namespace echolux
