#pragma once

#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/config.h"
#include "core/random.h"

namespace echolux {

/// The numbers that a camera file may give as ranges, as drawn for one sample. docs/cameras.md explains each.
struct Settings {
    double power_w_sr = 1, ambient_w_m2 = 0, contrast = 1, delay_s = 0, wavelength_m = 850e-9;
    double f_number = 1.4, falloff_power = 0, blur_px = 0, scattering = 0, scattering_radius_px = 0;
    double exposure_s = 1e-3, pixel_pitch_m = 10e-6, quantum_efficiency = 0.5, dark_current_e_s = 0;
    double read_noise_e = 0, full_well_e = std::numeric_limits<float>::max(), gain_dn_e = 1, offset_dn = 0;
    double tap_mismatch = 0, white_dn = 1;
    double pattern_seed = 0, pattern_delay_s = 0, pattern_smooth_delay_s = 0, pattern_gain = 0, pattern_offset_dn = 0;
    double sensor_rise_k = 0, sensor_drift_s_k = 0, emitter_rise_k = 0, emitter_drift_s_k = 0;
    double interference_power = 0, interference_detuning_hz = 0;

    /// What a pixel collects in one exposure for each W/m^2/sr of radiance.
    double electrons_per_radiance() const;
};

struct SettingRanges {
    Settings low, high;

    static SettingRanges from_config(const Config& camera);
    /// Reads only the keys that a light-field camera has.
    static SettingRanges from_light_field_config(const Config& camera);

    Settings middle() const;
    /// Uniform in each range, and independent of which other settings are ranges.
    Settings draw(RandomKey key) const;
    /// The keys that are ranges, such as "sensor.exposure_s".
    std::vector<std::string> drawn_names() const;
    /// Their values, in the same order.
    std::vector<double> drawn_values(const Settings& drawn) const;
};

}  // namespace echolux
