#include <fmt/ranges.h>

#include <numeric>

#include "camera_models/calibration/calibration.h"
#include "camera_models/calibration/series.h"
#include "core/error.h"
#include "core/parallel.h"

namespace echolux {
namespace {

constexpr size_t least_rows = 8, most_rows = 5000;

/// The channels that share a frequency.
struct Group {
    double frequency_hz;
    std::vector<Readings> channels;
    std::vector<double> phases_deg;
};

struct Sweep {
    bool is_distance;
    std::vector<Group> groups;
    std::vector<FourierSeries> series;  ///< one for each channel

    double fit() {
        double squared_error = 0;
        for (Group& group : groups) {
            if (is_distance) group.frequency_hz = find_frequency_hz(group.channels, group.frequency_hz);
            const size_t first = series.size();
            series.resize(first + group.channels.size());
            parallel_for(group.channels.size(), [&](size_t k) {
                series[first + k] = FourierSeries::fit(group.channels[k], group.frequency_hz);
            });
            for (size_t k = 0; k < group.channels.size(); ++k) {
                // Akaike's penalty, so that harmonics cannot pass for a fall-off.
                const double rows = group.channels[k].value.size();
                squared_error += series[first + k].squared_error(group.channels[k]) *
                                 std::exp(2 * series[first + k].weights.size() / rows);
            }
        }
        return squared_error;
    }
};

void require_coverage(const NumberTable& table, const std::vector<double>& paths_m, double frequency_hz,
                      bool is_distance) {
    const double period_m = speed_of_light_m_s / frequency_hz, per_m = is_distance ? 0.5 : 1 / speed_of_light_m_s;
    const double span_m = (paths_m.back() - paths_m.front()) * paths_m.size() / (paths_m.size() - 1);
    const std::string_view unit = is_distance ? "m" : "s";
    if (span_m < 0.98 * period_m) {
        reject("{}: covers {:.4g} {}, less than one period at {:g} MHz; extend it to {:.4g} {}", table.file,
               span_m * per_m, unit, frequency_hz / 1e6, period_m * per_m, unit);
    }
    if (span_m > 1000 * period_m)
        reject("{}: covers over 1000 periods at {:g} MHz; is its first column in {}?", table.file, frequency_hz / 1e6,
               unit);
    if (const double gap = widest_gap(paths_m, frequency_hz); gap > 0.26) {
        reject("{}: has no row in {:.0f}% of the period at {:g} MHz; take steps of at most {:.4g} {}", table.file,
               100 * gap, frequency_hz / 1e6, period_m * per_m / 8, unit);
    }
}

Sweep read_sweep(const Camera& base, const NumberTable& table, bool fades) {
    const bool is_distance = table.find("distance_m").has_value();
    if (is_distance == table.find("delay_s").has_value()) {
        reject("{}: a sweep needs a header with either delay_s or distance_m, then a name for each channel; it has: {}",
               table.file, fmt::join(table.names, ", "));
    }
    const size_t axis = table.find(is_distance ? "distance_m" : "delay_s").value_or(0);
    if (table.columns.size() - axis - 1 != base.channels.size()) {
        reject("{}: has {} columns of numbers after {}, but each of the camera's {} channels needs one, in order",
               table.file, table.columns.size() - axis - 1, table.names[axis], base.channels.size());
    }
    if (table.rows() < least_rows || table.rows() > most_rows)
        reject("{}: has {} rows, but a sweep needs from {} to {}", table.file, table.rows(), least_rows, most_rows);
    std::vector<size_t> rows(table.rows());
    std::iota(rows.begin(), rows.end(), 0);
    const std::vector<double>& places = table.columns[axis];
    std::ranges::stable_sort(rows, {}, [&](size_t row) { return places[row]; });

    Sweep sweep{is_distance};
    const double offset_dn = base.settings.middle().offset_dn;
    for (size_t k = 0; k < base.channels.size(); ++k) {
        Readings readings;
        for (const size_t row : rows) {
            readings.path_m.push_back(places[row] * (is_distance ? 2 : speed_of_light_m_s));
            readings.brightness.push_back(fades ? square(places[rows[0]] / places[row]) : 1);
            readings.value.push_back(table.columns[axis + 1 + k][row] - offset_dn);
        }
        const auto [lowest, highest] = std::ranges::minmax(readings.value);
        if (lowest == highest) reject("{}: the column {} never changes", table.file, table.names[axis + 1 + k]);
        const Channel& channel = base.channels[k];
        require_coverage(table, readings.path_m, channel.frequency_hz, is_distance);
        if (sweep.groups.empty() || sweep.groups.back().frequency_hz != channel.frequency_hz)
            sweep.groups.push_back({channel.frequency_hz});
        sweep.groups.back().channels.push_back(std::move(readings));
        sweep.groups.back().phases_deg.push_back(degrees(channel.phase_rad));
    }
    return sweep;
}

/// A distance sweep may fall off as 1 / distance^2, or have had that divided out. The better fit tells which.
Sweep fit_sweep(const Camera& base, const NumberTable& table) {
    Sweep level = read_sweep(base, table, false);
    const double level_error = level.fit();
    if (!level.is_distance || level.groups[0].channels[0].path_m[0] < 1e-3) return level;
    Sweep fading = read_sweep(base, table, true);
    return fading.fit() < level_error / 2 ? fading : level;
}

double amplitude_of(const Correlation& correlation) {
    return std::sqrt(std::transform_reduce(correlation.harmonics().begin() + 1, correlation.harmonics().end(), 0.0,
                                           std::plus(), [](Complex harmonic) { return std::norm(harmonic); }));
}

/// A sweep's brightness is arbitrary. The strongest channel gets the base's depth of modulation, but no channel may
/// give out more light than came in.
double find_scale(const Camera& base, const std::vector<FourierSeries>& series) {
    double wanted = 0, found = 0, peak = 0;
    for (size_t k = 0; k < series.size(); ++k) {
        const Correlation correlation = series[k].correlation();
        wanted = std::max(wanted, base.settings.middle().contrast * amplitude_of(base.coding.correlations[k]));
        found = std::max(found, amplitude_of(correlation));
        for (const float value : sum_harmonics(correlation.harmonics(), 1024))
            peak = std::max<double>(peak, std::abs(value));
    }
    return std::min(wanted / found, 1 / peak);
}

std::string sweep_yaml(const Camera& base, const Sweep& sweep) {
    const double scale = find_scale(base, sweep.series);
    const bool is_regular = std::ranges::all_of(sweep.groups, [&](const Group& group) {
        return group.channels.size() > 1 && group.channels.size() == sweep.groups[0].channels.size();
    });
    std::vector<std::string> frequencies, phases, rows;
    for (const Group& group : sweep.groups) {
        frequencies.insert(frequencies.end(), is_regular ? 1 : group.channels.size(),
                           fmt::format("{:.10g}", group.frequency_hz));
        if (is_regular) phases.push_back(fmt::format("[{:.10g}]", fmt::join(group.phases_deg, ", ")));
    }
    for (const FourierSeries& series : sweep.series) {
        const Correlation correlation = series.correlation();
        std::vector<double> numbers{scale * correlation.mean()};
        for (const Complex harmonic : std::span(correlation.harmonics()).subspan(1))
            numbers.insert(numbers.end(), {scale * harmonic.real(), 0 - scale * harmonic.imag()});
        rows.push_back(fmt::format("[{:.7g}]", fmt::join(numbers, ", ")));
    }
    return fmt::format(
        "frequencies_hz: [{}]\nphases_deg: [{}]\ntaps: {}\ncode: {{type: harmonics, harmonics: [{}]}}\ncontrast: "
        "1\ncontrast_at_hz: none\ndelay_s: 0\n"
        "decoder: {{type: lookup, min_amplitude_dn: {}}}\nprovenance: {{code: 'measured: a sweep, at the scale of the "
        "base camera', frequencies_hz: '{}'}}\n",
        fmt::join(frequencies, ", "), is_regular ? fmt::format("{}", fmt::join(phases, ", ")) : "0",
        base.coding.two_taps ? 2 : 1, fmt::join(rows, ", "), base.decoder.min_amplitude_dn,
        sweep.is_distance ? "measured: a distance sweep" : "assumed: those of the base camera");
}

/// With any fall-off divided out.
Calibration::Fit plot_fit(size_t channel, const Readings& readings, const FourierSeries& series) {
    constexpr int steps = 600;
    Calibration::Fit fit{fmt::format("channel {}", channel), {readings.path_m}};
    const double level = series.has_level ? series.weights.back() : 0;
    for (size_t row = 0; row < readings.value.size(); ++row)
        fit.measured.y.push_back((readings.value[row] - level) / readings.brightness[row]);
    const Correlation correlation = series.correlation();
    for (int step = 0; step <= steps; ++step) {
        fit.fitted.x.push_back(std::lerp(readings.path_m.front(), readings.path_m.back(), 1.0 * step / steps));
        fit.fitted.y.push_back(correlation.at(fit.fitted.x.back()));
    }
    return fit;
}

}  // namespace

Calibration calibrate_sweep(const Camera& base, const NumberTable& table) {
    if (base.spad)
        reject("{}: a sweep calibrates a camera of type itof; give a SPAD its measured pulse as code.pulse",
               table.file);
    const Sweep sweep = fit_sweep(base, table);
    Calibration result{base.changed(sweep_yaml(base, sweep))};
    if (sweep.is_distance) {
        result.report.emplace_back(sweep.groups[0].channels[0].fades()
                                       ? "The readings fall off as 1 / distance^2, which is divided out."
                                       : "The readings do not fall off with distance.");
    }
    size_t k = 0;
    for (const Group& group : sweep.groups) {
        Calibration::Plot plot{fmt::format("Sweep at {:.4f} MHz", group.frequency_hz / 1e6), "path (m)", "reading"};
        for (const Readings& readings : group.channels) {
            const FourierSeries& series = sweep.series[k];
            const Readings test = readings.held_out(true);
            const double residual =
                std::sqrt(FourierSeries::fit(readings.held_out(false), group.frequency_hz).squared_error(test) /
                          test.value.size());
            const double share = residual / amplitude_of(series.correlation());
            if (!(share <= 0.5)) {
                reject(
                    "{}: channel {} does not repeat at {:g} MHz; check the base camera's frequencies and the order of "
                    "the columns",
                    table.file, k, base.channels[k].frequency_hz / 1e6);
            }
            result.report.push_back(fmt::format(
                "Channel {}: {:.4f} MHz, {} harmonics; held-out rows miss by {:.3g} rms, {:.2f}% of the amplitude.", k,
                group.frequency_hz / 1e6, series.orders.size(), residual, 100 * share));
            plot.fits.push_back(plot_fit(k++, readings, series));
        }
        result.plots.push_back(std::move(plot));
    }
    return result;
}

}  // namespace echolux
