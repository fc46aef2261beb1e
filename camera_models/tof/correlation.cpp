#include "camera_models/tof/correlation.h"

#include "core/constants.h"

namespace echolux {
namespace {

constexpr size_t most_summed_harmonics = 16;
constexpr size_t table_size = 16384;

}  // namespace

Correlation::Correlation(double frequency_hz, std::vector<Complex> harmonics, double ambient_weight)
    : frequency_hz_(frequency_hz), ambient_weight_(ambient_weight), harmonics_(std::move(harmonics)) {
    if (harmonics_.size() > most_summed_harmonics) table_ = sum_harmonics(harmonics_, table_size);
}

double Correlation::period_m() const { return speed_of_light_m_s / frequency_hz_; }

double Correlation::at(double path_m) const {
    const double turns = path_m * frequency_hz_ * (1 / speed_of_light_m_s);
    if (table_.empty()) {
        const Complex step = std::polar(1.0, two_pi * turns);
        Complex sum;
        for (auto harmonic = harmonics_.rbegin(); harmonic != harmonics_.rend(); ++harmonic)
            sum = sum * step + *harmonic;
        return sum.real();
    }
    const double place = turns * table_size;
    const int64_t index = static_cast<int64_t>(place) - (place < 0 ? 1 : 0);
    const float before = table_[index & (table_size - 1)], after = table_[(index + 1) & (table_size - 1)];
    return before + (after - before) * (place - static_cast<double>(index));
}

double Correlation::mean_over(double from_m, double to_m) const {
    const double wavenumber = wavenumber_rad_m(frequency_hz_);
    double sum = 0;
    for (size_t n = 0; n < harmonics_.size(); ++n) {
        const double half_sweep_rad = n * wavenumber * (to_m - from_m) / 2;
        const double sinc = half_sweep_rad == 0 ? 1 : std::sin(half_sweep_rad) / half_sweep_rad;
        sum += sinc * (harmonics_[n] * std::polar(1.0, n * wavenumber * (from_m + to_m) / 2)).real();
    }
    return sum;
}

}  // namespace echolux
