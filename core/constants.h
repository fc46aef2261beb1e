#pragma once

#include <numbers>

namespace echolux {

inline constexpr double speed_of_light_m_s = 299'792'458.0;
inline constexpr double pi = std::numbers::pi;
inline constexpr double two_pi = 2 * pi;
inline constexpr float pi_f = std::numbers::pi_v<float>;

constexpr double radians(double angle_deg) { return angle_deg * pi / 180; }
constexpr double degrees(double angle_rad) { return angle_rad * 180 / pi; }

/// The phase that a modulation gains over a metre of path.
constexpr double wavenumber_rad_m(double frequency_hz) { return two_pi * frequency_hz / speed_of_light_m_s; }

template <typename T>
constexpr T square(T value) {
    return value * value;
}

}  // namespace echolux
