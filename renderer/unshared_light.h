#pragma once

#include <complex>

#include "renderer/budget.h"
#include "renderer/noise.h"

namespace echolux {

/// Every patch of every pixel is a probe of its own, with paths that start all over it.
LightDraft render_unshared_light(const Stage& stage, const Budget& budget, RandomKey key,
                                 const ProgressListener& listener);

/// The same paths at a few pixels, summed with their exact lengths. The budget must be a number of paths.
std::vector<std::complex<double>> sum_unshared_paths(const Stage& stage, const Budget& budget, RandomKey key,
                                                     std::span<const Pixel> pixels,
                                                     std::span<const double> frequencies_hz);

}  // namespace echolux
