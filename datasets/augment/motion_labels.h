#pragma once

#include "datasets/augment/tableau.h"

namespace echolux {

/// For each channel: where what a pixel sees is at the reference instant, less the pixel's own position.
Image<Vec2> channel_flow_px(const Tableau& tableau);

/// For each channel: the pixels whose light had to be made up, since the still view does not show their surface.
Image<uint8_t> disoccluded(const Tableau& tableau);

/// The pixels that see another place, or the same one at another range, in any channel.
Image<uint8_t> moving_pixels(const Tableau& tableau);

}  // namespace echolux
