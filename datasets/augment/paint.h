#pragma once

#include <span>

#include "datasets/augment/tiles.h"
#include "datasets/views/prepared_view.h"

namespace echolux {

/// One object's texture: a tile, projected along whichever axis of its own frame the surface faces most.
struct Coat {
    float dark_scale = 1, light_scale = 1;  ///< of the albedo, where the tile is 0 and 255
    const Tile* tile = nullptr;             ///< without one, all is `dark_scale`
    Transform texels_from_camera;
};

/// The factor on each pixel's light. Object n wears `coats[n]`, and no albedo is raised past 1.
Image<float> paint(const PreparedView& view, std::span<const Coat> coats);

}  // namespace echolux
