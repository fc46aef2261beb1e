#pragma once

#include <complex>

#include "core/constants.h"
#include "core/phasors.h"
#include "renderer/render.h"
#include "scenes/scene_file.h"
#include "tests/support/helpers.h"

namespace echolux::test {

using Complex = std::complex<double>;

inline Scene parse_scene(const std::string& yaml) { return read_scene(Config::parse(yaml, "test.yaml")); }

/// A camera at the origin whose frame is the world's.
inline std::string view_along_z(int width, int height, double fov_x_deg, const std::string& more = "") {
    return fmt::format(
        "view: {{size: [{}, {}], fov_x_deg: {}, position_m: [0, 0, 0], look_at_m: [0, 0, 1], up: [0, -1, 0], {}}}\n",
        width, height, fov_x_deg, more);
}

/// A wall that faces such a camera.
inline std::string wall_at(double z_m, const std::string& material) {
    return fmt::format("{{quad: [[-9, -9, {0}], [-9, 9, {0}], [9, 9, {0}], [9, -9, {0}]], material: {1}}}", z_m,
                       material);
}

inline Complex delayed(double energy, double path_m, double frequency_hz) {
    return std::polar(energy, wavenumber_rad_m(frequency_hz) * path_m);
}

inline double range_error_mm(Complex found, Complex expected, double frequency_hz) {
    return std::arg(found / expected) * 500 / wavenumber_rad_m(frequency_hz);
}

inline Complex layer_phasor(const LayerPhasors& layers, Layer layer, int frequency, int x, int y) {
    return {layers[layer].at(x, y, 2 * frequency), layers[layer].at(x, y, 2 * frequency + 1)};
}

/// The sharp light of one pixel that met so many surfaces.
struct Sharp {
    double energy = 0, path_m = 0, spread_m = 0;
};
inline Sharp sharp_light(const Light& light, int x, int y, int bounces) {
    const Returns& returns = light.returns;
    double energy = 0, moment = 0, squares = 0;
    for (size_t r = returns.first[y * light.width + x]; r < returns.first[y * light.width + x + 1]; ++r) {
        if (returns.bounces[r] != bounces) continue;
        energy += returns.energy[r];
        moment += 1.0 * returns.energy[r] * returns.path_m[r];
        squares += returns.energy[r] * (square<double>(returns.path_m[r]) + square(returns.spread_m[r]));
    }
    if (energy == 0) return {};
    return {energy, moment / energy, std::sqrt(std::max(0.0, squares / energy - square(moment / energy)))};
}

/// The mean of independent draws, and its standard error.
class Mean {
public:
    void add(double value) {
        ++count_;
        sum_ += value;
        squares_ += square(value);
    }
    double value() const { return sum_ / count_; }
    double standard_error() const {
        return std::sqrt(std::max(0.0, squares_ / count_ - square(value())) / (count_ - 1));
    }

private:
    double count_ = 0, sum_ = 0, squares_ = 0;
};

}  // namespace echolux::test
