#pragma once

#include "datasets/augment/augmentation.h"

namespace echolux {

/// A linear map of colours: a turn of hue and a change of saturation, which both keep grey, and then a gain for each
/// channel. Without options it changes nothing.
Transform draw_recolouring(const std::optional<ColourOptions>& options, Random random);

/// What the map would make negative becomes 0.
void recolour(const Transform& recolouring, std::span<Vec3> pixels);

}  // namespace echolux
