#pragma once

#include <vector>

#include "camera_models/numerics.h"

namespace echolux {

/// What one channel gives for unit energy at each path: the correlation of the emitted light with its demodulation.
class Correlation {
public:
    /// The real part of the sum of harmonics[n] * exp(i n k path), where k is the frequency's wavenumber.
    Correlation(double frequency_hz, std::vector<Complex> harmonics, double ambient_weight);

    double frequency_hz() const { return frequency_hz_; }
    double period_m() const;
    const std::vector<Complex>& harmonics() const { return harmonics_; }
    double mean() const { return harmonics_[0].real(); }
    /// What it gives for unit energy that is not modulated.
    double ambient_weight() const { return ambient_weight_; }
    double at(double path_m) const;
    /// The mean from one path to another.
    double mean_over(double from_m, double to_m) const;

private:
    double frequency_hz_, ambient_weight_;
    std::vector<Complex> harmonics_;
    std::vector<float> table_;  ///< one period, for a code with many harmonics
};

}  // namespace echolux
