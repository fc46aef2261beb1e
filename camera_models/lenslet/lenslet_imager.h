#pragma once

#include "camera_models/decoders/decoder.h"
#include "camera_models/lenslet/light_field_camera.h"

namespace echolux {

/// A lenslet camera set up for views of one size and grid. Making one paints its white image, so keep it; any thread
/// may then use it. It holds no reference to its arguments.
///
///     Views --expose--> raw --decode--> Views
class LensletImager {
public:
    /// The camera must have lenslets. `grid` is that of the views, which need not be the camera's own.
    LensletImager(const Camera& camera, const ViewGrid& grid, int view_width, int view_height);

    /// Of the sensor.
    int width() const { return lattice_.width(); }
    int height() const { return lattice_.height(); }
    size_t pixel_count() const { return gain_.pixel_count(); }
    size_t bytes() const { return gain_.values().size_bytes(); }

    /// The true centre of every micro-image on the sensor, row by row, in pixels.
    std::vector<Vec2> centres_px() const;

    /// What a white scene gives before noise, clipping and quantisation, in the unit of the raw image and with its
    /// black level. `settings` are the camera's, as drawn for the sample.
    Image<float> white(const Settings& settings) const;

    /// Fills those of `clean`, `noisy`, `counts` and `variance` that are given, each with `pixel_count()` values.
    void expose(const Views& views, const Settings& settings, RandomKey key, const RawOutput& out) const;

    /// Views of the size, grid and scale that `expose` takes. Without `white`, the camera's own is used.
    Views decode(const RawFrame& raw, const Settings& settings, std::span<const float> white = {}) const;

private:
    ViewGrid grid_;
    int view_width_, view_height_;
    Mosaic mosaic_;
    std::optional<Sensor> sensor_;
    Lattice lattice_;
    Image<float> gain_;  ///< vignetting times the channel's response
};

}  // namespace echolux
