#pragma once

#include <string>
#include <vector>

#include "camera_models/camera.h"
#include "camera_models/files/raw_frames.h"
#include "camera_models/files/table.h"

namespace echolux {

/// What one kind of measurement says about a camera.
struct Calibration {
    /// Measurements, and the function fitted to them.
    struct Fit {
        std::string label;
        Curve measured, fitted;
    };
    struct Plot {
        std::string title, x_label, y_label;
        std::vector<Fit> fits;
    };

    Camera camera;                    ///< the base, with what was measured laid over it
    std::vector<std::string> report;  ///< the values found, and the residuals on held-out data
    std::vector<Plot> plots;
};

/// The variance that rounding to whole counts adds.
inline constexpr double quantisation_dn2 = 1.0 / 12;

/// Held-out data are every fifth row. The camera itself is fitted to all the rows.
constexpr bool is_held_out(size_t row) { return row % 5 == 2; }

/// Each channel's correlation from `delay_s` or `distance_m`, and from the latter the true frequencies.
Calibration calibrate_sweep(const Camera& base, const NumberTable& table);

/// Gain, read noise and full well from a photon transfer table, or a noise curve from FLAT's table of samples.
Calibration calibrate_noise(const Camera& base, const NumberTable& table);

/// What is known of the wall in a flat field.
struct WallFacts {
    Lens lens;
    Emitter emitter;
    Image<float> z_m;              ///< the true depths; if empty, the plane that fits the decoded ones is taken
    std::optional<double> albedo;  ///< fixes the emitter's power and the contrast
};

/// Vignetting and each pixel's delay from frames of a flat, even wall.
Calibration calibrate_flat_field(const Camera& base, const std::string& file, const Frames& frames,
                                 const WallFacts& facts);

/// Each pixel's delay, if the file is one of Texas Instruments' phase maps, taken at the camera's first frequency.
std::optional<Calibration> calibrate_phase_map(const Camera& base, const std::filesystem::path& path);

}  // namespace echolux
