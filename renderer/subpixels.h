#pragma once

#include "renderer/stage.h"

namespace echolux {

/// How many camera rays each pixel needs: a few on an even surface, and hundreds across an edge, where a small error
/// of coverage is a large error of range. The survey's own rays are then dropped, so that its choice adds no bias.
Image<uint16_t> plan_subpixels(const Stage& stage, double effort, RandomKey key);

}  // namespace echolux
