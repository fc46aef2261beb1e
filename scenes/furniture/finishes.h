#pragma once

#include <span>
#include <string_view>

#include "scenes/furniture/motifs.h"
#include "scenes/material.h"

namespace echolux {

/// A family of everyday materials, from which one is drawn. The ranges are plausible ones, not measurements.
struct Finish {
    std::string_view name;
    MaterialType type;
    Motif motif;
    float repeat_m;  ///< the length after which it repeats
    Span hue_deg, saturation, value;
    /// How far the near infrared lies from the visible luminance towards a bright 0.8. Dyes, wood and leaves absorb
    /// little there whatever their colour, while carbon black and metals look much the same as to the eye.
    Span infrared_lift;
    Span roughness{0.2, 0.2};

    Material draw(RandomKey key) const;
};

std::span<const Finish> finishes();

}  // namespace echolux
