#pragma once

#include <vector>

#include "core/emitter.h"

namespace echolux {

class Config;

/// Measured intensity against angle, linear between rows and dark beyond them, and 1 at 0 degrees.
struct BeamProfile {
    std::vector<Vec2> rows;  ///< angle in radians, rising, and intensity; none for an even beam

    float at(float angle_rad) const;
};

/// An emitter with the shape of its light. The three profiles multiply.
struct Beam : Emitter {
    BeamProfile off_axis, horizontal, vertical;

    bool is_shaped() const { return !(off_axis.rows.empty() && horizontal.rows.empty() && vertical.rows.empty()); }
    /// The profiles' factor along a unit direction in the camera frame.
    float shape(Vec3 direction) const;
};

inline constexpr int max_emitters = 16;

/// From one emitter's settings or a list of them. Their shares are scaled to sum to 1.
std::vector<Beam> read_beams(const Config& config);

}  // namespace echolux
