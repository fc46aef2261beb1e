#include "camera_models/calibration/series.h"

#include <numeric>

#include "camera_models/calibration/calibration.h"

namespace echolux {
namespace {

constexpr int highest_order = 128;

void append_terms(const FourierSeries& series, const Readings& readings, size_t row, std::vector<double>& terms) {
    const double brightness = readings.brightness[row];
    terms.push_back(brightness);
    for (const int order : series.orders) {
        const Complex wave =
            std::polar(brightness, order * wavenumber_rad_m(series.frequency_hz) * readings.path_m[row]);
        terms.insert(terms.end(), {wave.real(), wave.imag()});
    }
    if (readings.fades()) terms.push_back(1);
}

FourierSeries fit_orders(const Readings& readings, double frequency_hz, std::vector<int> orders) {
    FourierSeries series{frequency_hz, std::move(orders)};
    std::vector<double> terms;
    for (size_t row = 0; row < readings.value.size(); ++row) append_terms(series, readings, row, terms);
    series.weights = least_squares(terms, readings.value);
    return series;
}

/// Searches a grid, and then ever finer ones around the best point.
double minimise(const std::function<double(double)>& cost, double low, double high, int steps) {
    double best = low;
    for (int round = 0; round < 12; ++round, steps = 6) {
        double least = INFINITY;
        const double step = (high - low) / steps;
        for (int index = 0; index <= steps; ++index) {
            if (const double value = cost(low + index * step); value < least) least = value, best = low + index * step;
        }
        low = best - step, high = best + step;
    }
    return best;
}

}  // namespace

Readings Readings::held_out(bool wanted) const {
    Readings part;
    for (size_t row = 0; row < value.size(); ++row) {
        if (is_held_out(row) != wanted) continue;
        part.path_m.push_back(path_m[row]);
        part.brightness.push_back(brightness[row]);
        part.value.push_back(value[row]);
    }
    return part;
}

FourierSeries FourierSeries::fit(const Readings& readings, double frequency_hz) {
    const auto rows = static_cast<double>(readings.value.size());
    const double resolvable = std::min(0.499 / widest_gap(readings.path_m, frequency_hz), (0.9 * rows - 3) / 2);
    std::vector<int> orders(std::clamp(static_cast<int>(resolvable), 1, highest_order)), kept{1};
    std::iota(orders.begin(), orders.end(), 1);
    const FourierSeries full = fit_orders(readings, frequency_hz, orders);
    const double noise = full.squared_error(readings) / (rows - full.weights.size());
    const double light =
        std::inner_product(readings.brightness.begin(), readings.brightness.end(), readings.brightness.begin(), 0.0);
    const auto power = [&](int order) { return square(full.weights[2 * order - 1]) + square(full.weights[2 * order]); };
    const double threshold = std::max(4 * noise / light * std::log(200.0 * orders.size()), 1e-12 * power(1));
    std::copy_if(orders.begin() + 1, orders.end(), std::back_inserter(kept),
                 [&](int order) { return power(order) > threshold; });
    return fit_orders(readings, frequency_hz, kept);
}

double FourierSeries::predict(const Readings& readings, size_t row) const {
    std::vector<double> terms;
    append_terms(*this, readings, row, terms);
    return std::inner_product(terms.begin(), terms.begin() + std::min(terms.size(), weights.size()), weights.begin(),
                              0.0);
}

double FourierSeries::squared_error(const Readings& readings) const {
    double sum = 0;
    for (size_t row = 0; row < readings.value.size(); ++row)
        sum += square(readings.value[row] - predict(readings, row));
    return sum;
}

Correlation FourierSeries::correlation() const {
    std::vector<Complex> harmonics(orders.back() + 1);
    harmonics[0] = weights[0];
    for (size_t index = 0; index < orders.size(); ++index)
        harmonics[orders[index]] = {weights[2 * index + 1], -weights[2 * index + 2]};
    return {frequency_hz, std::move(harmonics), 0};
}

double widest_gap(std::vector<double> paths_m, double frequency_hz) {
    for (double& path : paths_m) path = std::remainder(path * frequency_hz / speed_of_light_m_s, 1);
    std::ranges::sort(paths_m);
    paths_m.push_back(paths_m[0] + 1);
    std::adjacent_difference(paths_m.begin(), paths_m.end(), paths_m.begin());
    return *std::max_element(paths_m.begin() + 1, paths_m.end());
}

double find_frequency_hz(std::span<const Readings> channels, double nominal_hz) {
    // It is first sought with the fundamental alone, and then with the lowest harmonics too.
    const auto [nearest_m, farthest_m] = std::ranges::minmax(channels[0].path_m);
    const double lobe_hz = speed_of_light_m_s / (farthest_m - nearest_m);
    double found_hz = nominal_hz, reach_hz = nominal_hz / 10;
    std::vector<std::vector<int>> orders(channels.size(), {1});
    for (int round = 0; round < 3; ++round) {
        const auto cost = [&](double hz) {
            double sum = 0;
            for (size_t k = 0; k < channels.size(); ++k)
                sum += fit_orders(channels[k], hz, orders[k]).squared_error(channels[k]);
            return sum;
        };
        found_hz =
            minimise(cost, found_hz - reach_hz, found_hz + reach_hz, std::min(500.0, 8 + 16 * reach_hz / lobe_hz));
        reach_hz = std::min(reach_hz, lobe_hz / 20);
        for (size_t k = 0; k < channels.size() && round < 2; ++k) {
            orders[k] = FourierSeries::fit(channels[k], found_hz).orders;
            orders[k].resize(std::min<size_t>(orders[k].size(), 6));
        }
    }
    return found_hz;
}

}  // namespace echolux
