#pragma once

#include "core/geometry.h"

namespace echolux {

/// Of linear sRGB. Written so that a grey's is exactly that grey.
constexpr float luminance(Vec3 rgb) { return rgb.y + 0.2126F * (rgb.x - rgb.y) + 0.0722F * (rgb.z - rgb.y); }

inline Vec3 at_most_one(Vec3 rgb) { return {std::min(rgb.x, 1.0F), std::min(rgb.y, 1.0F), std::min(rgb.z, 1.0F)}; }

inline float linear_from_srgb(float value) {
    return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

/// Clipped to what a screen can show.
inline float srgb_from_linear(float value) {
    if (value >= 1) return 1;
    return value > 0.0031308F ? 1.055F * std::pow(value, 1 / 2.4F) - 0.055F : std::max(0.0F, 12.92F * value);
}

}  // namespace echolux
