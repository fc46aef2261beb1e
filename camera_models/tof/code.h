#pragma once

#include <complex>
#include <vector>

#include "camera_models/tof/correlation.h"
#include "core/config.h"

namespace echolux {

struct Channel;

/// A camera's correlations, and how a Signal holds them.
struct Coding {
    /// One wave's part in a channel: the real part of `weight` times the wave's phasor.
    struct Term {
        int wave;
        std::complex<float> weight;
    };
    /// When a pulsed camera's channel collects, from the start of the pulse.
    struct Gate {
        double open_s, close_s;
    };

    std::vector<Correlation> correlations;  ///< one for each channel
    bool two_taps = true;                   ///< the output is tap A less tap B, not tap A alone
    bool measured = false;                  ///< from a table or a calibration, so only look-up decodes it
    bool stepped = true;                    ///< the channels of a frequency are one shape at several phases
    double light_share = 1;                 ///< of the mean power, after the cap on peak power
    double pulse_s = 0;                     ///< of a pulsed camera
    std::vector<Gate> gates;

    /// A smooth code is a few waves, each held as a phasor. A sharp code has none: its Signal holds each channel's
    /// value, less its mean, and that value's slope per metre of path.
    std::vector<double> wave_frequencies_hz;
    std::vector<std::vector<Term>> terms;  ///< for each channel
    double bandwidth_hz = 0;

    bool is_sharp() const { return wave_frequencies_hz.empty(); }
    /// These two treat a sharp code's channel as a wave of its own, of frequency 0.
    std::vector<Term> terms_of(int channel) const {
        return is_sharp() ? std::vector<Term>{{channel, 1}} : terms[channel];
    }
    double wave_frequency_hz(int wave) const { return is_sharp() ? 0 : wave_frequencies_hz[wave]; }
};

/// Reads the frequencies, phases and code of a camera file, and lists its channels. `delay_s` is built in.
Coding read_coding(const Config& camera, double delay_s, std::vector<Channel>& channels);

}  // namespace echolux
