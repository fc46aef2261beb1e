#pragma once

#include <array>
#include <optional>

#include "camera_models/disparity/options.h"
#include "camera_models/lenslet/vignetting.h"
#include "core/light_field.h"

namespace echolux {

/// The colour filters. A *channel* is one of R, G1 (the green in red's rows), G2 and B, numbered in that order.
struct Mosaic {
    static constexpr std::array<std::string_view, 4> channel_names{"R", "G1", "G2", "B"};

    bool is_bayer = false;  ///< without filters, every pixel sees the luminance
    int red_x = 0, red_y = 0;
    /// For each channel: its counts under white light, and factors on the sensor's gain and read noise.
    std::array<float, 4> response{1, 1, 1, 1}, gain{1, 1, 1, 1}, read_noise{1, 1, 1, 1};

    int channel(int x, int y) const { return ((x ^ red_x) & 1) + 2 * ((y ^ red_y) & 1); }
};

/// What stands between the main lens and the sensor. The sensor itself is the `Camera`'s.
struct LensletStage {
    LensletArray array;
    std::optional<Vignetting> vignetting;
    Mosaic mosaic;
};

/// What a camera file of `type: light_field` adds to a `Camera`; docs/lenslet.md describes it.
struct LightFieldCamera {
    static LightFieldCamera from_config(const Config& camera);

    ViewGrid grid;
    std::optional<LensletStage> lenslets;  ///< without them it is an ideal array of cameras
    FocalStackOptions focal_stack;
    MatchingOptions decoder;
};

struct Camera;

/// Throws an InputError for a camera without lenslets.
const LensletStage& stage_of(const Camera& camera);

/// Throws an InputError unless that many views, a pixel apart, fit under a lenslet.
void require_views_fit(const ViewGrid& grid, const LensletArray& array);

}  // namespace echolux
