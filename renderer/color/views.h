#pragma once

#include "core/transient.h"
#include "renderer/render.h"
#include "renderer/scenery.h"

namespace echolux {

/// The steady RGB radiance that the scene's view has under its own lights. Pixels are tents, two pixels wide.
Image<Vec3> render_color(const Scenery& scenery, const RenderOptions& options, const ProgressListener& listener);

/// The same from each camera of a grid around that view, exposed so that most of it is under white.
LightField render_light_field(const Scenery& scenery, const ViewGrid& grid, const RenderOptions& options,
                              const ProgressListener& listener);

}  // namespace echolux
