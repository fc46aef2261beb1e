#pragma once

#include <cmath>

#include "renderer/render.h"
#include "renderer/spectrum.h"

namespace echolux {

/// How much work the options ask for.
class Budget {
public:
    explicit Budget(const RenderOptions& options) : options_(options) {}

    /// 1 for a default render. It sets everything but the number of indirect paths.
    double effort() const {
        return options_.paths_per_pixel ? *options_.paths_per_pixel / typical_paths_per_pixel
                                        : 1 / square(relative_error());
    }
    /// The paths asked for over so many pixels, unless an error was asked for instead.
    std::optional<double> paths(size_t pixels) const {
        return options_.paths_per_pixel ? std::optional(*options_.paths_per_pixel * pixels) : std::nullopt;
    }

    /// How many paths reach the error asked for, if a trial with `trial_paths` had this error over the default's,
    /// and error falls as paths^-convergence.
    double paths_after_trial(double trial_paths, double trial_error, double convergence) const {
        constexpr double margin = 0.8, most_growth = 256;  // the margin is for the bias of sharing
        return trial_paths *
               std::min(std::pow(trial_error / (margin * relative_error()), 1 / convergence), most_growth);
    }

private:
    static constexpr double typical_paths_per_pixel = 20;

    double relative_error() const { return options_.noise_mm / Spectrum::default_error_mm[0]; }

    const RenderOptions& options_;
};

}  // namespace echolux
