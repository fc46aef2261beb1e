#pragma once

#include <span>
#include <vector>

#include "camera_models/config_values.h"
#include "core/lens.h"

namespace echolux {

/// Direct time of flight: each zone counts photons into a histogram over many pulses.
struct Spad {
    /// `delay_s` is built in.
    static Spad from_config(const Config& camera, const Lens& lens, double delay_s);

    int bins = 0;
    double bin_width_s = 0;
    double zero_bin = 0;  ///< where the peak of a return of no path stands; bin k is centred on k
    double pulse_rate_hz = 0;
    Curve arrived;  ///< the share of a pulse that has arrived, against the bins since its peak
    bool pile_up = true;
    /// Where the zones meet, in the lens's pixels, outer edges included.
    std::vector<double> column_edges, row_edges;

    double bin_width_m() const;
    /// The share of a return that falls in the bin whose centre is this many bins after its peak.
    double pulse_share(double bins_after_peak) const;
    double pulses(double exposure_s) const;
};

/// Turns the photons that reach each bin into the counts expected when only a pulse's first photon is seen.
void pile_up(std::span<float> histogram, double pulses);
/// Coates's correction: the inverse.
void undo_pile_up(std::span<float> histogram, double pulses);

}  // namespace echolux
