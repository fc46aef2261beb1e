#pragma once

#include "renderer/gather.h"
#include "renderer/spectrum.h"

namespace echolux {

/// What gathering a probe told of its light, beside the histograms.
struct ProbeSummary {
    Estimate irradiance;  ///< over excess path
    float variance = 0;   ///< a guide to one path's noise, squared, in units of the error aimed for times W/m^2
    float lost = 0;
};

/// The histograms' bins, and the spectrum of a delay at each.
class ExcessBins {
public:
    explicit ExcessBins(const Stage& stage);

    struct Bin {
        Spectrum delay;
        float sensitivity;  ///< of range to light at this delay, squared, in units of the error aimed for
    };
    float width_m;
    int lowest;  ///< below 0, since a second emitter may be nearer than the first
    std::vector<Bin> bins;
};

/// Gathers probes and bins their light. One for each thread.
class ProbeRecorder {
public:
    ProbeRecorder(const Stage& stage, const ExcessBins& bins, const IrradianceCells* cells = nullptr);

    /// Appends the probe's two histograms to `probes`.
    ProbeSummary record(std::span<const Launch> launches, int paths, RandomKey key, Probes& probes);

private:
    Gatherer gatherer_;
    const ExcessBins& bins_;
    std::array<std::vector<double>, 2> histograms_;
    std::vector<float> used_;
};

}  // namespace echolux
