#pragma once

#include <array>
#include <complex>
#include <span>

namespace echolux {

// The vector kernels that take one row of a Signal to the charges on the taps.

/// Lengthens each pixel's paths. A frequency of 0 marks a value and its slope. `to` may be `from`.
void delay_pair(double frequency_hz, std::span<const float> extra_path_m, std::array<const float*, 2> from,
                std::array<float*, 2> to);

/// cos^power of the angle off the axis, for pixels whose tangents begin at `tangent_x` and rise by `step_x`.
void fill_falloff(float power, float tangent_x, float step_x, float tangent_y, std::span<float> gain);

struct CorrelationRow {
    struct Term {
        std::array<const float*, 2> pair;
        std::complex<float> weight;
    };
    /// What a pixel's light adds: so much for each unit of the emitter's and of the ambient light, and so much anyway.
    struct Weights {
        float total = 0, ambient = 0, constant = 0;
    };

    const float *total, *ambient;
    const float *gain, *ambient_gain;
    std::span<const Term> terms;
    Weights output;     ///< besides the terms
    Weights both_taps;  ///< their sum
    bool is_charge;     ///< which cannot be negative
};

/// With `tap_b` empty, tap A is the output.
void correlate_row(const CorrelationRow& row, std::span<float> tap_a, std::span<float> tap_b);

}  // namespace echolux
