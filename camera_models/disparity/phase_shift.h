#pragma once

#include <span>

namespace echolux {

/// Moves the columns of matrices down by any distance, as a ramp of phase on their spectra, and writes them as rows.
/// Twice over, that moves a picture both ways. Pixels of n numbers make a matrix n times as wide, and come out as
/// planes: [y][x][n] becomes [x][n][y], and then [n][y][x].
///
/// Output o is `gain` times the sum over the inputs i, each moved by `shifts_px[o * inputs + i]`. The edges are
/// continued outwards, so nothing wraps round.
struct ColumnShift {
    size_t width = 0, height = 0;  ///< of an input
    std::span<const float* const> inputs;
    std::span<float* const> outputs;
    std::span<const double> shifts_px;
    float gain = 1;
    bool adds = false;  ///< to what the outputs hold
    /// Fades the highest frequencies out. They make an aliased edge ring far, but only when it moves by part of a
    /// pixel.
    bool softens = false;
};

void shift_and_transpose(const ColumnShift& shift);

}  // namespace echolux
