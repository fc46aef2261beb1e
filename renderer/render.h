#pragma once

#include <complex>
#include <optional>
#include <vector>

#include "core/numbers.h"
#include "core/progress.h"
#include "core/transient.h"
#include "scenes/scene.h"

namespace echolux {

/// A grid of cameras around the scene's viewpoint.
struct CameraArray {
    Lens lens;
    ViewGrid grid;

    bool operator==(const CameraArray&) const = default;
};

struct RenderOptions {
    uint64_t seed = 0;
    /// The mean range error to reach at 16 MHz. The errors at 80 and 120 MHz are held to 3/8 and 1/4 of it.
    double noise_mm = 4;
    /// A mean number of indirect paths a pixel, in place of `noise_mm`.
    std::optional<double> paths_per_pixel;
    /// Share no light between pixels.
    bool unbiased = false;
    /// A scene that moves gets a slice at each of these times.
    std::vector<double> slice_times_s;
    /// Paths a pixel for the colour image; 0 renders none.
    int rgb_paths_per_pixel = 0;
    /// Off, the emitters' light is left out, and only labels and colour are rendered.
    bool impulse_response = true;
    std::vector<CameraArray> camera_arrays;  ///< each gets a light field
};

// What may be asked of a render.
inline constexpr Bounds noise_targets_mm{0.05, 1000}, path_counts{0.01, 1e6};
inline constexpr int default_rgb_paths_per_pixel = 32, max_rgb_paths_per_pixel = 1 << 16;

/// Renders the scene's view through its lens, by the light of its beams.
Transient render(const Scene& scene, const RenderOptions& options = {}, const ProgressListener& listener = {});

/// A sentence for each way in which a render falls well short: much more noise than was asked for, or light cut off.
std::vector<std::string> shortfalls(const RenderReport& report, const RenderOptions& options);

struct Pixel {
    int x, y;
};

/// A reference for checking renders: the paths of an unbiased render with the same seed, at a few pixels only, summed
/// into phasors with their exact lengths. The result is ordered [pixel][frequency].
std::vector<std::complex<double>> trace_exact_phasors(const Scene& scene, std::span<const Pixel> pixels,
                                                      std::span<const double> frequencies_hz, double paths_per_pixel,
                                                      uint64_t seed);

}  // namespace echolux
