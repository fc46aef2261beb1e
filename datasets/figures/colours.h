#pragma once

#include <span>

#include "core/colour.h"

namespace echolux {

/// Red, green and blue as a screen shows them, from 0 to 1.
using Colour = Vec3;

enum class ColourMap {
    grey,
    sequential,  ///< dark blue through green to yellow
    diverging,   ///< blue through white to red, for values about zero
};

/// `fraction` is clamped to [0, 1].
Colour colour_at(ColourMap map, double fraction);

/// Colours that are easy to tell apart, for the lines of a plot.
Colour line_colour(size_t index);

/// The values at the two ends of an axis or a colour bar.
struct Limits {
    double low = 0, high = 1;

    double fraction(double value) const { return (value - low) / (high - low); }
};

/// Spans the finite values, less a `share` of them at each end. The two limits always differ.
Limits robust_limits(std::span<const float> values, double share = 0.01);

inline Limits even_about_zero(Limits limits) {
    const double reach = std::max(-limits.low, limits.high);
    return {-reach, reach};
}

}  // namespace echolux
