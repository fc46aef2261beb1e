#pragma once

#include "camera_models/lenslet/lattice.h"
#include "core/image.h"

namespace echolux {

/// The share of the light that reaches a pixel, by its place under its lenslet and the lenslet's place on the sensor:
/// a coarse map for each direction. It is bilinear in both.
struct Vignetting {
    /// Tabulates the model, or reads measured maps.
    static Vignetting from_config(const Config& vignetting);
    /// The `vignetting` block that gives these maps.
    std::string to_yaml() const;

    /// The samples of a micro-image run this many pitches to each side of its centre.
    static constexpr double reach = 0.625;
    static constexpr int most_samples = 65;

    /// The four values that a place is interpolated from.
    struct Corners {
        std::array<int, 4> indices;
        std::array<float, 4> weights;
    };
    /// The zones around a lenslet.
    Corners zones_at(const Lattice& lattice, Point centre_px) const;
    /// The samples around a pixel that lies so far from its lenslet's centre.
    Corners samples_at(const Lattice& lattice, Point offset_px) const;
    float samples_per_px(const Lattice& lattice) const { return (gain.width() - 1) / (2 * reach * lattice.pitch_px()); }

    int zones_x = 1, zones_y = 1;  ///< spread evenly from one edge of the sensor to the other
    Image<float> gain;             ///< a square micro-image for each zone, row by row
};

}  // namespace echolux
