#include "camera_models/settings.h"

#include <fmt/core.h>

#include "camera_models/config_values.h"

namespace echolux {
namespace {

enum class Cameras { time_of_flight, light_field, all };

struct Setting {
    std::string_view section, key;
    double Settings::* member;
    Bounds bounds;
    Cameras cameras = Cameras::time_of_flight;

    std::string name() const { return section.empty() ? std::string(key) : fmt::format("{}.{}", section, key); }
};

/// Limits far beyond any device, which keep every product within a float.
constexpr Bounds up_to(double high) { return {0, high}; }
constexpr Bounds above_zero_to(double high) { return {1e-12 * high, high}; }
constexpr Bounds within(double size) { return {-size, size}; }

constexpr Setting table[] = {
    {"", "ambient_w_m2", &Settings::ambient_w_m2, up_to(1e6)},
    {"", "contrast", &Settings::contrast, above_zero_to(1)},
    {"", "delay_s", &Settings::delay_s, within(1e-5)},
    {"emitter", "power_w_sr", &Settings::power_w_sr, up_to(1e6)},
    {"emitter", "wavelength_m", &Settings::wavelength_m, {1e-7, 2e-5}},
    {"optics", "f_number", &Settings::f_number, {0.5, 1000}},
    {"optics", "falloff_power", &Settings::falloff_power, up_to(20)},
    {"optics", "blur_px", &Settings::blur_px, up_to(1000)},
    {"optics", "scattering", &Settings::scattering, zero_to_one},
    {"optics", "scattering_radius_px", &Settings::scattering_radius_px, up_to(1000)},
    {"sensor", "exposure_s", &Settings::exposure_s, {1e-12, 100}},
    {"sensor", "pixel_pitch_m", &Settings::pixel_pitch_m, above_zero_to(0.01)},
    {"sensor", "quantum_efficiency", &Settings::quantum_efficiency, above_zero_to(1)},
    {"sensor", "dark_current_e_s", &Settings::dark_current_e_s, up_to(1e12)},
    {"sensor", "read_noise_e", &Settings::read_noise_e, up_to(1e6), Cameras::all},
    {"sensor", "full_well_e", &Settings::full_well_e, {1, 1e12}},
    {"sensor", "gain_dn_e", &Settings::gain_dn_e, above_zero_to(1e6), Cameras::all},
    {"sensor", "offset_dn", &Settings::offset_dn, within(1e9), Cameras::all},
    {"sensor", "white_dn", &Settings::white_dn, {1e-3, 1e9}, Cameras::light_field},
    {"sensor", "tap_mismatch", &Settings::tap_mismatch, within(1)},
    {"pattern", "seed", &Settings::pattern_seed, up_to(1e15)},
    {"pattern", "delay_s", &Settings::pattern_delay_s, up_to(1e-6)},
    {"pattern", "smooth_delay_s", &Settings::pattern_smooth_delay_s, up_to(1e-6)},
    {"pattern", "gain", &Settings::pattern_gain, zero_to_one},
    {"pattern", "offset_dn", &Settings::pattern_offset_dn, up_to(1e9)},
    {"temperature", "sensor_rise_k", &Settings::sensor_rise_k, within(200)},
    {"temperature", "sensor_drift_s_k", &Settings::sensor_drift_s_k, within(1e-8)},
    {"temperature", "emitter_rise_k", &Settings::emitter_rise_k, within(200)},
    {"temperature", "emitter_drift_s_k", &Settings::emitter_drift_s_k, within(1e-8)},
    {"interference", "power", &Settings::interference_power, up_to(1e3)},
    {"interference", "detuning_hz", &Settings::interference_detuning_hz, within(1e10)},
};

SettingRanges read_ranges(const Config& camera, Cameras kind) {
    SettingRanges ranges;
    for (const Setting& setting : table) {
        if (setting.cameras != kind && setting.cameras != Cameras::all) continue;
        const auto section = setting.section.empty() ? camera : find_unless_none(camera, setting.section);
        const auto value = section ? find_unless_none(*section, setting.key) : std::nullopt;
        if (!value) continue;
        std::tie(ranges.low.*setting.member, ranges.high.*setting.member) = value->range(setting.bounds);
    }
    return ranges;
}

}  // namespace

double Settings::electrons_per_radiance() const {
    constexpr double planck_j_s = 6.62607015e-34;
    const double etendue_m2_sr = square(pixel_pitch_m) * pi / (4 * square(f_number));
    return etendue_m2_sr * exposure_s * quantum_efficiency * wavelength_m / (planck_j_s * speed_of_light_m_s);
}

SettingRanges SettingRanges::from_config(const Config& camera) { return read_ranges(camera, Cameras::time_of_flight); }

SettingRanges SettingRanges::from_light_field_config(const Config& camera) {
    return read_ranges(camera, Cameras::light_field);
}

Settings SettingRanges::middle() const {
    Settings settings;
    for (const Setting& setting : table) settings.*setting.member = (low.*setting.member + high.*setting.member) / 2;
    return settings;
}

Settings SettingRanges::draw(RandomKey key) const {
    Settings settings;
    for (const Setting& setting : table) {
        Random random(key.with(setting.section).with(setting.key));
        settings.*setting.member = random.uniform(low.*setting.member, high.*setting.member);
    }
    settings.pattern_seed = std::round(settings.pattern_seed);
    return settings;
}

std::vector<std::string> SettingRanges::drawn_names() const {
    std::vector<std::string> names;
    for (const Setting& setting : table) {
        if (low.*setting.member != high.*setting.member) names.push_back(setting.name());
    }
    return names;
}

std::vector<double> SettingRanges::drawn_values(const Settings& drawn) const {
    std::vector<double> values;
    for (const Setting& setting : table) {
        if (low.*setting.member != high.*setting.member) values.push_back(drawn.*setting.member);
    }
    return values;
}

}  // namespace echolux
