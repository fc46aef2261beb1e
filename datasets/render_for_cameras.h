#pragma once

#include <span>

#include "camera_models/camera.h"
#include "renderer/render.h"

namespace echolux {

/// Sets a render up so that all these cameras can use it: a lens that covers their fields, their emitter, bins fine
/// enough for their frequencies, and a slice at each channel's time. What no camera specifies stays the scene's.
/// `motion_margin` widens the field a little, so that motion augmentation has something to bring into view.
void fit_to_cameras(std::span<const Camera> cameras, bool motion_margin, Scene& scene, RenderOptions& options);

/// The cone that lights the whole field, and a little more, of each time-of-flight camera with a lens but no emitter.
double cone_for_cameras_deg(std::span<const Camera> cameras);

}  // namespace echolux
