#pragma once

#include <span>

#include "camera_models/disparity/options.h"
#include "core/image.h"

namespace echolux {

/// How many floats describe a row of this many pixels.
size_t description_size(int width);

/// Works out what the matching costs need of a row: colours, neighbours, gradients, census bits and contrast.
void describe_row(const Image<float>& rgb_planes, int y, float tolerance, float* description);

/// Two described rows, of which pixel x of the reference faces pixel x - `offset_px` of the target.
struct RowMatch {
    const float *reference, *target;
    int width, offset_px;
    float tolerance;
    std::span<const CostWeights> blends;
};

/// Takes each blend of 1 - cost off its row of `totals`, where the two rows overlap.
void subtract_likeness(const RowMatch& match, std::span<float* const> totals);

/// For row y of `a` and `b` blended: the label of least cost, refined by fitting a V to it and its neighbours, and how
/// far that cost is below the mean. The first and the last label never win.
void pick_winners(const Image<float>& a, const Image<float>& b, float share_of_b, int y, float* labels, float* margins);

/// The square root of `gain` times each value, or 0 for what is not a positive number.
void take_roots(std::span<const float> values, float gain, float* roots);

}  // namespace echolux
