#pragma once

#include <functional>
#include <span>

#include "camera_models/lenslet/light_field_camera.h"

namespace echolux {

/// Fills the run of a sensor's row that begins at (x, y). It is called on many threads.
using RunSource = std::function<void(int x, int y, std::span<float> values)>;

/// Demosaics the sensor's image and sorts it into `views`, which come with their grid and size. Values are kept from
/// 0 to `ceiling`.
void rearrange(const Lattice& lattice, const Mosaic& mosaic, const RunSource& source, float ceiling, Views& views);

}  // namespace echolux
