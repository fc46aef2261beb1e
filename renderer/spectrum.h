#pragma once

#include <array>
#include <complex>

#include "core/constants.h"
#include "core/transient.h"

namespace echolux {

/// Light as the renderer judges its own error: the total, then the phasors at RenderReport's three frequencies.
struct Spectrum {
    static constexpr int frequencies = 3;
    /// The error that a default render aims under, at each frequency.
    static constexpr std::array<float, frequencies> default_error_mm{4, 1.5F, 1};

    float total = 0;
    std::array<std::complex<float>, frequencies> phasors{};

    static constexpr float wavenumber(int f) { return wavenumber_rad_m(RenderReport::noise_frequencies_hz[f]); }
    /// Range is half the path.
    static constexpr float mm_per_rad(int f) { return 500 / wavenumber(f); }

    /// Unit energy after that path.
    static Spectrum delay(float path_m) {
        Spectrum unit{1};
        for (int f = 0; f < frequencies; ++f) unit.phasors[f] = std::polar(1.0F, wavenumber(f) * path_m);
        return unit;
    }

    void add(const Spectrum& other, float scale = 1) {
        total += scale * other.total;
        for (int f = 0; f < frequencies; ++f) phasors[f] += scale * other.phasors[f];
    }
    /// The spectrum of one delay after the other.
    friend Spectrum operator*(Spectrum a, const Spectrum& b) {
        a.total *= b.total;
        for (int f = 0; f < frequencies; ++f) a.phasors[f] *= b.phasors[f];
        return a;
    }
};

/// A Monte Carlo result, and a draw from its error: the first half of its samples less the second.
struct Estimate {
    Spectrum value, error;

    void add(const Spectrum& sample, float scale, bool is_second_half) {
        value.add(sample, scale);
        error.add(sample, is_second_half ? -scale : scale);
    }
    void add(const Estimate& other, float scale) {
        value.add(other.value, scale);
        error.add(other.error, scale);
    }
};

}  // namespace echolux
