#pragma once

#include "datasets/augment/stage.h"

namespace echolux {

/// For each channel: where what a pixel sees is at the reference instant, less the pixel's own position.
Image<Vec2> channel_flow_px(const Stage& stage);

/// For each channel: the pixels whose light had to be made up, since the still view does not show their surface.
Image<uint8_t> disoccluded(const Stage& stage);

/// The pixels that see another place, or the same one at another range, in any channel.
Image<uint8_t> moving_pixels(const Stage& stage);

}  // namespace echolux
