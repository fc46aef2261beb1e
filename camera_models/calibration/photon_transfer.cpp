// The photon transfer method of EMVA 1288: the variance of the output rises with its mean, by the gain.
#include <fmt/ranges.h>

#include <numeric>

#include "camera_models/calibration/calibration.h"
#include "core/error.h"

namespace echolux {
namespace {

constexpr size_t least_rows = 5;

struct Level {
    double signal_dn, variance_dn2, dark_variance_dn2;
};

struct Line {
    double gain_dn_e, dark_variance_dn2;

    double at(double signal_dn) const { return dark_variance_dn2 + gain_dn_e * signal_dn; }
};

/// Without dark frames, the line's own intercept is the dark variance. A variance's error is in proportion to it.
Line fit_line(std::span<const Level> levels, std::optional<double> dark_variance_dn2) {
    std::vector<double> terms, targets;
    for (const Level& level : levels) {
        const double weight = dark_variance_dn2 ? 1 : 1 / level.variance_dn2;
        terms.push_back(weight * level.signal_dn);
        if (!dark_variance_dn2) terms.push_back(weight);
        targets.push_back(weight * (level.variance_dn2 - level.dark_variance_dn2));
    }
    const std::vector<double> fit = least_squares(terms, targets);
    return {fit[0], dark_variance_dn2.value_or(fit.back())};
}

/// At no exposure, where the table gives exposures, so that dark current stays out of the read noise.
std::optional<double> find_dark_variance(const NumberTable& table) {
    if (!table.find("dark_var_dn2")) return std::nullopt;
    const auto exposure =
        std::ranges::find_if(table.names, [](const std::string& name) { return name.starts_with("exposure"); });
    std::vector<double> terms;
    const auto [shortest, longest] = exposure == table.names.end() ? std::ranges::minmax_result{0.0, 0.0}
                                                                   : std::ranges::minmax(table.column(*exposure));
    for (size_t row = 0; row < table.rows(); ++row) {
        terms.push_back(1);
        if (shortest < longest / 2) terms.push_back(table.column(*exposure)[row] / longest);
    }
    return least_squares(terms, table.column("dark_var_dn2"))[0];
}

std::vector<Level> read_levels(const NumberTable& table, double offset_dn) {
    const std::vector<double>& means = table.column("mean_dn");
    const std::vector<double>& variances = table.column(table.find("variance_dn2") ? "variance_dn2" : "var_dn2");
    const auto optional = [&](std::string_view name, size_t row, double fallback) {
        return table.find(name) ? table.column(name)[row] : fallback;
    };
    std::vector<Level> levels;
    for (size_t row = 0; row < table.rows(); ++row) {
        if (variances[row] < 0) reject("{}: the variance {} is negative", table.file, variances[row]);
        levels.push_back(
            {means[row] - optional("dark_mean_dn", row, offset_dn), variances[row], optional("dark_var_dn2", row, 0)});
    }
    std::ranges::stable_sort(levels, {}, &Level::signal_dn);
    return levels;
}

Calibration calibrate_photon_transfer(const Camera& base, const NumberTable& table) {
    const std::vector<Level> levels = read_levels(table, base.settings.middle().offset_dn);
    const Level peak = std::ranges::max(levels, {}, &Level::variance_dn2);
    const bool saturates = levels.back().variance_dn2 < 0.8 * peak.variance_dn2;
    std::vector<Level> linear, training;
    std::ranges::copy_if(levels, std::back_inserter(linear), [&](const Level& level) {
        return level.variance_dn2 > 1e-12 && (!saturates || level.signal_dn <= 0.7 * peak.signal_dn);
    });
    if (linear.size() < least_rows || linear.front().signal_dn > linear.back().signal_dn / 2) {
        reject("{}: has {} rows below 70% of saturation, but needs {}, from near darkness upwards", table.file,
               linear.size(), least_rows);
    }
    const std::optional<double> dark_variance_dn2 = find_dark_variance(table);
    const Line line = fit_line(linear, dark_variance_dn2);
    if (!(line.gain_dn_e > 0))
        reject("{}: its variance does not rise with its mean; measure one tap, or the sum of both", table.file);

    double misses = 0;
    for (size_t row = 0; row < linear.size(); ++row) {
        if (!is_held_out(row)) training.push_back(linear[row]);
    }
    const Line trained = fit_line(training, dark_variance_dn2);
    for (size_t row = 0; row < linear.size(); ++row) {
        if (is_held_out(row)) misses += square(trained.at(linear[row].signal_dn) / linear[row].variance_dn2 - 1);
    }

    const double read_noise_e = std::sqrt(std::max(line.dark_variance_dn2 - quantisation_dn2, 0.0)) / line.gain_dn_e;
    const double full_well_e = peak.signal_dn / line.gain_dn_e;
    constexpr std::string_view source = "'measured: photon transfer'";
    Calibration result{base.changed(
        fmt::format("sensor: {{gain_dn_e: {0:.6g}, read_noise_e: {1:.5g}, noise_table_dn: none{2}}}\nprovenance: "
                    "{{sensor.gain_dn_e: {3}, sensor.read_noise_e: {3}{4}}}",
                    line.gain_dn_e, read_noise_e, saturates ? fmt::format(", full_well_e: {:.0f}", full_well_e) : "",
                    source, saturates ? fmt::format(", sensor.full_well_e: {}", source) : ""))};
    result.report = {
        fmt::format("Gain {:.4g} DN/e-, read noise {:.3g} e-; held-out variances miss by {:.1f}% rms.", line.gain_dn_e,
                    read_noise_e, 100 * std::sqrt(misses / (linear.size() - training.size()))),
        saturates ? fmt::format("Full well {:.0f} e-, where the variance peaks.", full_well_e)
                  : "The table stops short of saturation, so the full well stays the base camera's."};
    Calibration::Fit fit{.fitted = {{0, peak.signal_dn}, {line.at(0), line.at(peak.signal_dn)}}};
    for (const Level& level : levels)
        fit.measured.x.push_back(level.signal_dn), fit.measured.y.push_back(level.variance_dn2);
    result.plots = {{"Photon transfer", "mean above dark (DN)", "variance (DN²)", {fit}}};
    return result;
}

/// The variance of each column, over its held-out rows or over the others.
double variance_of(const std::vector<double>& samples, std::optional<bool> held_out) {
    double count = 0, sum = 0, squares = 0;
    for (size_t row = 0; row < samples.size(); ++row) {
        if (is_held_out(row) != held_out.value_or(is_held_out(row))) continue;
        const double value = samples[row] - samples[0];
        ++count, sum += value, squares += value * value;
    }
    return std::max(squares - sum * sum / count, 0.0) / (count - 1);
}

/// Column j holds noisy readings of the level j - H, for 2H + 1 columns.
Calibration calibrate_noise_samples(const Camera& base, const NumberTable& table) {
    constexpr size_t least_samples = 20, knots = 65;
    if (table.rows() < least_samples)
        reject("{}: has {} samples of each level, but needs {}", table.file, table.rows(), least_samples);
    const size_t levels = table.columns.size(), bands = std::min(knots, levels);
    Calibration::Fit fit;
    std::vector<std::string> points;
    double misses = 0;
    for (size_t band = 0; band < bands; ++band) {
        const size_t begin = band * levels / bands, end = (band + 1) * levels / bands;
        const auto sigma_dn = [&](std::optional<bool> held_out) {
            double sum = 0;
            for (size_t level = begin; level < end; ++level) sum += variance_of(table.columns[level], held_out);
            return std::sqrt(sum / (end - begin));
        };
        fit.fitted.x.push_back((begin + end - 1.0 - (levels - 1.0)) / 2);
        fit.fitted.y.push_back(sigma_dn({}));
        fit.measured.y.push_back(sigma_dn(true));
        misses += square(sigma_dn(false) - sigma_dn(true));
        const double variance_dn2 =
            square(fit.fitted.y.back()) - (base.has_adc() ? quantisation_dn2 : 0);  // the ADC adds it again
        points.push_back(fmt::format("[{}, {:.4g}]", fit.fitted.x.back(), std::sqrt(std::max(variance_dn2, 0.0))));
    }
    fit.measured.x = fit.fitted.x;
    return {
        base.changed(fmt::format(
            "sensor: {{noise_table_dn: [{}]}}\nprovenance: {{sensor.noise_table_dn: 'measured: a table of samples'}}",
            fmt::join(points, ", "))),
        {fmt::format("Noise at {} levels from {} samples each; held-out samples miss by {:.2g} DN rms.", levels,
                     table.rows(), std::sqrt(misses / bands))},
        {{"Noise table", "level (DN)", "standard deviation (DN)", {fit}}}};
}

}  // namespace

Calibration calibrate_noise(const Camera& base, const NumberTable& table) {
    const bool is_samples = table.names.empty() && table.columns.size() > 16 && table.columns.size() % 2 == 1;
    return is_samples ? calibrate_noise_samples(base, table) : calibrate_photon_transfer(base, table);
}

}  // namespace echolux
