#pragma once

#include "core/transient.h"
#include "renderer/scenery.h"

namespace echolux {

Labels render_labels(const Scenery& scenery);

/// Where the surface that each pixel sees on the stage of `time_s` appears at the reference instant, less the pixel's
/// own position. 0 where it sees nothing, or where that surface is then behind the camera.
Image<Vec2> render_flow(const Scenery& scenery, double time_s);

}  // namespace echolux
