#include "camera_models/calibration/series.h"

#include <numeric>

#include "camera_models/calibration/calibration.h"
#include "core/parallel.h"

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
    if (series.has_level) terms.push_back(1);
}

/// Each row counts inversely to its variance, which for shot noise is its brightness.
FourierSeries refit(FourierSeries series, const Readings& readings) {
    std::vector<double> terms, targets;
    for (size_t row = 0; row < readings.value.size(); ++row) {
        const size_t start = terms.size();
        const double weight = 1 / std::sqrt(readings.brightness[row]);
        append_terms(series, readings, row, terms);
        for (double& term : std::span(terms).subspan(start)) term *= weight;
        targets.push_back(weight * readings.value[row]);
    }
    series.weights = least_squares(terms, targets);
    return series;
}

double weighted_error(const FourierSeries& series, const Readings& readings) {
    double sum = 0;
    for (size_t row = 0; row < readings.value.size(); ++row) {
        sum += square(readings.value[row] - series.predict(readings, row)) / readings.brightness[row];
    }
    return sum;
}

/// About how much of the weighted error each order, up to `highest`, would take away.
std::vector<double> gains_of_orders(const FourierSeries& series, const Readings& readings, int highest) {
    std::vector<Complex> sums(highest + 1);
    for (size_t row = 0; row < readings.value.size(); ++row) {
        const Complex step = std::polar(1.0, wavenumber_rad_m(series.frequency_hz) * readings.path_m[row]);
        Complex term = readings.value[row] - series.predict(readings, row);
        for (Complex& sum : sums) sum += term, term *= step;
    }
    const double light = std::reduce(readings.brightness.begin(), readings.brightness.end());
    std::vector<double> gains(sums.size());
    std::ranges::transform(sums, gains.begin(), [&](Complex sum) { return 2 * std::norm(sum) / light; });
    for (const int order : series.orders) gains[order] = 0;
    gains[0] = 0;
    return gains;
}

/// Searches a grid, and then ever finer ones around the best point.
double minimise(const std::function<double(double)>& cost, double low, double high, int steps) {
    double best = low;
    for (int round = 0; round < 9; ++round, steps = 6) {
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
    const int highest = std::clamp(static_cast<int>(resolvable), 1, highest_order);
    FourierSeries full{frequency_hz, std::vector<int>(highest), readings.fades()};
    std::iota(full.orders.begin(), full.orders.end(), 1);
    full = refit(full, readings);
    const double noise = weighted_error(full, readings) / (rows - full.weights.size());
    const double rounding = 1e-12 * rows * (square(full.weights[1]) + square(full.weights[2]));
    const double threshold = std::max(2 * noise * std::log(200.0 * highest), rounding);

    // The strongest come in first, since with uneven rows they leak into their neighbours.
    FourierSeries series = refit({frequency_hz, {1}, readings.fades()}, readings);
    while (true) {
        const std::vector<double> gains = gains_of_orders(series, readings, highest);
        const double strongest = std::ranges::max(gains);
        if (!(strongest > threshold)) break;
        for (int order = 2; order <= highest; ++order) {
            if (gains[order] > std::max(threshold, 0.7 * strongest)) series.orders.push_back(order);
        }
        series = refit(series, readings);
    }
    if (!series.has_level) return series;
    const FourierSeries plain = refit({frequency_hz, series.orders}, readings);
    return weighted_error(plain, readings) - weighted_error(series, readings) > threshold ? series : plain;
}

double FourierSeries::predict(const Readings& readings, size_t row) const {
    std::vector<double> terms;
    append_terms(*this, readings, row, terms);
    return std::inner_product(terms.begin(), terms.end(), weights.begin(), 0.0);
}

double FourierSeries::squared_error(const Readings& readings) const {
    double sum = 0;
    for (size_t row = 0; row < readings.value.size(); ++row)
        sum += square(readings.value[row] - predict(readings, row));
    return sum;
}

Correlation FourierSeries::correlation() const {
    std::vector<Complex> harmonics(std::ranges::max(orders) + 1);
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
    // It is first sought with the fundamental alone, and then with the strongest harmonics too.
    const auto [nearest_m, farthest_m] = std::ranges::minmax(channels[0].path_m);
    const double lobe_hz = speed_of_light_m_s / (farthest_m - nearest_m);
    double found_hz = nominal_hz, reach_hz = nominal_hz / 10;
    std::vector<FourierSeries> shapes(channels.size(), {0, {1}, channels[0].fades()});
    for (int round = 0; round < 4; ++round) {
        for (size_t k = 0; k < channels.size() && round > 0; ++k) {
            shapes[k] = FourierSeries::fit(channels[k], found_hz);
            shapes[k].orders.resize(std::min<size_t>(shapes[k].orders.size(), 4 * round));
        }
        const auto cost = [&](double hz) {
            std::vector<double> errors(channels.size());
            parallel_for(channels.size(), [&](size_t k) {
                errors[k] =
                    weighted_error(refit({hz, shapes[k].orders, shapes[k].has_level}, channels[k]), channels[k]);
            });
            return std::reduce(errors.begin(), errors.end());
        };
        found_hz =
            minimise(cost, found_hz - reach_hz, found_hz + reach_hz, std::min(2000.0, 8 + 16 * reach_hz / lobe_hz));
        reach_hz = std::min(reach_hz, lobe_hz / 20);
    }
    return found_hz;
}

}  // namespace echolux
