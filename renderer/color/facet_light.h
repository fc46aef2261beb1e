#pragma once

#include "renderer/color/shading.h"

namespace echolux {

/// Traces that many paths from the sights of one facet, which the view at `step` found, and appends the parts of its
/// light. Every path serves all gloss nodes, each with its own weight.
void append_facet_light(const Scenery& scenery, const Lamps& lamps, const GlossNodes& nodes,
                        std::span<const Sight> sights, Vec2 step, int paths, RandomKey key,
                        std::vector<Shading::Part>& parts);

}  // namespace echolux
