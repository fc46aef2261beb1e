#pragma once

#include "renderer/probe_recorder.h"

namespace echolux {

/// A pixel whose patches were gathered afresh, each at its own place, to compare with their blends.
struct SpotCheck {
    size_t pixel;
    std::vector<std::pair<uint32_t, Estimate>> irradiance_by_return;
};

/// A light in the making, with what is known of its error.
struct LightDraft {
    Light light;
    std::vector<Estimate> sharp;  ///< of each pixel
    std::vector<ProbeSummary> probes;
    std::vector<SpotCheck> spot_checks;
    double lost_sharp_energy = 0;
    double paths = 0;
};

struct NoiseSurvey {
    /// Means over the pixels that sharp light reaches, since range means little in the emitter's shadow.
    /// They count the bias of sharing too, once the draft has spot checks.
    std::array<double, Spectrum::frequencies> error_mm{};
    double lost_energy_share = 0;
    /// How much a W/m^2 of error in each probe adds to the pixels' summed relative error.
    std::vector<float> leverage;

    /// The worst frequency's error over what a default render aims for.
    double relative_error() const;
};

NoiseSurvey survey_noise(const LightDraft& draft);

}  // namespace echolux
