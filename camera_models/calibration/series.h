#pragma once

#include <span>
#include <vector>

#include "camera_models/tof/correlation.h"

namespace echolux {

/// One channel's rows of a sweep, in order of path. Each value is `brightness` times the correlation at its path.
struct Readings {
    std::vector<double> path_m, brightness, value;

    /// The held-out rows, or the others.
    Readings held_out(bool wanted) const;
    bool fades() const { return brightness.front() != brightness.back(); }
};

/// A Fourier series fitted to readings.
struct FourierSeries {
    /// Keeps the fundamental, and each harmonic that noise would not give once in 200 sweeps.
    static FourierSeries fit(const Readings& readings, double frequency_hz);

    double frequency_hz = 0;
    std::vector<int> orders;      ///< the strongest first
    bool has_level = false;       ///< that does not fade with the light, such as ambient light
    std::vector<double> weights;  ///< the mean, a cosine and a sine for each order, and the level

    double predict(const Readings& readings, size_t row) const;
    double squared_error(const Readings& readings) const;
    Correlation correlation() const;
};

/// In turns, once all the paths are folded into one period.
double widest_gap(std::vector<double> paths_m, double frequency_hz);

/// The frequency, within a tenth of the nominal one, at which these channels repeat best.
double find_frequency_hz(std::span<const Readings> channels, double nominal_hz);

}  // namespace echolux
