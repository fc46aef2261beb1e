#pragma once

#include <complex>
#include <vector>

#include "core/config.h"

namespace echolux {

struct Channel;

/// What one channel gives for unit energy at each path: the correlation of the emitted light with its demodulation.
class Correlation {
public:
    /// The real part of the sum of harmonics[n] * exp(i n k path), where k is the frequency's wavenumber.
    Correlation(double frequency_hz, std::vector<std::complex<double>> harmonics, double ambient_weight);

    double frequency_hz() const { return frequency_hz_; }
    double period_m() const;
    const std::vector<std::complex<double>>& harmonics() const { return harmonics_; }
    double mean() const { return harmonics_[0].real(); }
    /// What it gives for unit energy that is not modulated.
    double ambient_weight() const { return ambient_weight_; }
    double at(double path_m) const;
    /// The mean from one path to another.
    double mean_over(double from_m, double to_m) const;

private:
    double frequency_hz_, ambient_weight_;
    std::vector<std::complex<double>> harmonics_;
    std::vector<float> table_;  ///< one period, for a code with many harmonics
};

/// A camera's correlations, and how a Signal holds them.
struct Coding {
    /// One wave's part in a channel: the real part of `weight` times the wave's phasor.
    struct Term {
        int wave;
        std::complex<float> weight;
    };
    /// The times of a pulsed camera.
    struct Gate {
        double open_s, close_s;
    };

    std::vector<Correlation> correlations;  ///< one for each channel
    bool two_taps = true;                   ///< the output is tap A less tap B, not tap A alone
    bool measured = false;                  ///< from a table or a calibration, so only look-up decodes it
    double light_share = 1;                 ///< of the mean power, after the cap on peak power
    double pulse_s = 0;
    std::vector<Gate> gates;

    /// A smooth code is a few waves, each held as a phasor. A sharp code has none: its Signal holds each channel's
    /// value, less its mean, and that value's slope per metre of path.
    std::vector<double> wave_frequencies_hz;
    std::vector<std::vector<Term>> terms;  ///< for each channel
    double bandwidth_hz = 0;

    bool is_sharp() const { return wave_frequencies_hz.empty(); }
};

/// Reads the frequencies, phases and code of a camera file, and lists its channels. `delay_s` is built in.
Coding read_coding(const Config& camera, double delay_s, std::vector<Channel>& channels);

}  // namespace echolux
