#pragma once

#include "renderer/color/shading.h"

namespace echolux {

/// Averages each facet's light with that of its neighbours on the same surface, as far as they agree within their
/// noise. Textures are not in that light, so they stay sharp, and so does any shadow that stands out from the noise.
void pool_light(const Lens& lens, Shading& shading, const ProgressListener& listener);

}  // namespace echolux
