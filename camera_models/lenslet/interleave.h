#pragma once

#include <functional>
#include <span>

#include "camera_models/lenslet/light_field_camera.h"

namespace echolux {

/// Takes the run of a sensor's row that begins at (x, y). It is called on many threads.
using RunSink = std::function<void(int x, int y, std::span<const float> values)>;

/// What each pixel of the sensor sees through its lenslet and its colour filter, before vignetting.
void interleave(const Lattice& lattice, const Mosaic& mosaic, const Views& views, const RunSink& sink);

/// The share of that light which reaches the pixel.
void interleave(const Lattice& lattice, const Vignetting& vignetting, const RunSink& sink);

}  // namespace echolux
