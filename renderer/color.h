#pragma once

#include "core/progress.h"
#include "renderer/stage.h"

namespace echolux {

/// The view's steady RGB radiance under the scene's own lights, averaged over each pixel's square.
Image<Vec3> render_color(const Stage& stage, int paths_per_pixel, RandomKey key, const ProgressListener& listener);

}  // namespace echolux
