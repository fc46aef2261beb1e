#pragma once

#include <memory>

#include "scenes/draw.h"
#include "scenes/texture.h"

namespace echolux {

/// Procedural pictures that tile. All but `art` and `spines` are grey, to be tinted by a material's colour.
enum class Motif { none, plaster, grain, planks, tiles, weave, stripes, marble, bricks, medallion, art, spines };

/// One of the motif's variants. Each is painted once and then shared, so all scenes together need a few megabytes.
std::shared_ptr<const Texture> motif_texture(Motif motif, Dice& dice);

/// sRGB from a hue in degrees, and saturation and value from 0 to 1.
Vec3 srgb_from_hsv(double hue_deg, double saturation, double value);

}  // namespace echolux
