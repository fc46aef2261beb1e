#pragma once

#include <cmath>
#include <cstdint>

#include "core/image.h"
#include "core/random.h"

namespace echolux {

inline constexpr int sobol_dimensions = 8;

/// Sobol points with Owen scrambling: each is uniform in the unit cube, and every aligned run of 2^k is stratified.
/// Point `first + i` is column i of the result, which has a row for each dimension.
Image<float> sobol_points(RandomKey key, uint32_t first, int count, int dimensions);

/// Two random numbers as every direction sampler here uses them: a turn about an axis, and a level along it.
struct Spin {
    float cosine = 1, sine = 0, level = 0;

    static Spin from(float turn, float level) { return {std::cos(2 * pi_f * turn), std::sin(2 * pi_f * turn), level}; }
    static Spin draw(Random& random) {
        const float turn = random.uniform();
        return from(turn, random.uniform());
    }
};

/// Row `row` of `points` as turns: their cosines and their sines, in two rows.
Image<float> turns_of(const Image<float>& points, int row);

}  // namespace echolux
