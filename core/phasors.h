#pragma once

#include <array>
#include <complex>
#include <span>
#include <vector>

#include "core/image.h"
#include "core/transient.h"

namespace echolux {

/// Each pixel's sum of energy * exp(+i 2 pi frequency * path / c). Plane 2f is frequency f's real part, and plane
/// 2f + 1 its imaginary part. Frequency 0 gives the pixel's whole radiance.
using PhasorImage = Image<float>;
using LayerPhasors = std::array<PhasorImage, layer_count>;

/// The blur of the probes' bins is undone, so up to their bandwidth these are the phasors of the exact lengths.
LayerPhasors reduce_to_phasors(const Light& light, std::span<const double> frequencies_hz);

/// One weighted sum of the layers, and the planes to write it to, in a PhasorImage's order. A null plane is skipped.
struct PhasorSum {
    std::array<float, layer_count> layer_weights;
    std::vector<float*> planes;
};

/// Fills all the sums in one pass.
void reduce_to_phasors(const Light& light, std::span<const double> frequencies_hz, std::span<const PhasorSum> sums);

/// All the layers together, at one pixel.
inline std::complex<double> total_phasor(const LayerPhasors& layers, int frequency, int x, int y) {
    std::complex<double> sum;
    for (const PhasorImage& layer : layers)
        sum += std::complex(layer.at(x, y, 2 * frequency), layer.at(x, y, 2 * frequency + 1));
    return sum;
}

}  // namespace echolux
