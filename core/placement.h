#pragma once

#include "core/emitter.h"

namespace echolux {

/// Beyond any that a scene can give, and its square is still a finite float.
inline constexpr double max_stored_length_m = 1e15;

// Where the camera and its emitter stand, from the numbers that a file records. Impossible ones throw an InputError.

/// From a row-major 4x4 matrix.
Transform pose_from(const std::array<double, 16>& rows);
/// From x, y, z and `cone_deg`.
Emitter emitter_from(const std::array<double, 4>& numbers, double share = 1);

}  // namespace echolux
