// The kinds of code. Time is in periods; light has a mean of 1, and a demodulation is the share that tap A collects.
#include "camera_models/tof/waveforms.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "camera_models/config_values.h"
#include "core/constants.h"

namespace echolux {
namespace {

constexpr size_t harmonic_count = 4096;
constexpr size_t most_samples = 16384, most_rows = 256;

struct Request {
    const Config& code;
    const std::vector<double>& frequencies_hz;
    size_t index;
    Coding& coding;

    double frequency_hz() const { return frequencies_hz[index]; }
};

Complex box_harmonic(size_t n, double start, double width) {
    if (n == 0) return width;
    return 2 * std::sin(pi * n * width) / (pi * n) * std::polar(1.0, -two_pi * n * (start + width / 2));
}

/// 1 for `width` from `start` on.
Harmonics box(double start, double width) {
    Harmonics harmonics(harmonic_count);
    for (size_t n = 0; n < harmonic_count; ++n) harmonics[n] = box_harmonic(n, start, width);
    return harmonics;
}

/// Each value holds for an equal share of the period.
Harmonics steps(const std::vector<double>& values) {
    const std::vector<Complex> coefficients = fourier_coefficients(values);
    Harmonics harmonics = box(0, 1.0 / values.size());
    for (size_t n = 0; n < harmonic_count; ++n) harmonics[n] *= 1.0 * values.size() * coefficients[n % values.size()];
    return harmonics;
}

Harmonics with_mean(Harmonics harmonics, double mean) {
    const double scale = mean / harmonics[0].real();
    for (Complex& harmonic : harmonics) harmonic *= scale;
    return harmonics;
}

double peak_limit(const Request& request) { return request.code.number_or("peak_to_mean_limit", 1e9, {1, 1e9}); }

/// Light that would pass the cap on peak power is dimmed until it does not.
Harmonics capped(const Request& request, Harmonics light, double peak_to_mean) {
    request.coding.light_share = std::min(1.0, peak_limit(request) / peak_to_mean);
    return with_mean(std::move(light), request.coding.light_share);
}

/// A pulse keeps its energy under the cap by growing wider, unless it is to be dimmed.
double pulse_width(const Request& request, double duty) {
    constexpr std::string_view remedies[] = {"widen", "dim"};
    const auto remedy = request.code.find("over_limit");
    return remedy && remedy->choice(remedies) == 1 && duty > 0 ? duty : std::max(duty, 1 / peak_limit(request));
}

Harmonics pulse(const Request& request, double start, double width) {
    return capped(request, box(start, width), 1 / width);
}

CodeShapes correlate(const Request& request, const Harmonics& light, const std::vector<Harmonics>& demodulations) {
    // Both waveforms pass a Gaussian filter whose power halves at the bandwidth.
    const double bandwidth = request.code.number_or("bandwidth_hz", 1e30, positive) / request.frequency_hz();
    const bool two_taps = request.coding.two_taps;
    CodeShapes shapes;
    for (const Harmonics& demodulation : demodulations) {
        const double weight = two_taps ? 2 * demodulation[0].real() - 1 : demodulation[0].real();
        Harmonics harmonics{light[0] * weight};
        for (size_t n = 1; n < std::min(light.size(), demodulation.size()); ++n) {
            harmonics.push_back(std::conj(light[n]) * demodulation[n] * (two_taps ? 1 : 0.5) *
                                std::exp2(-square(n / bandwidth)));
        }
        shapes.correlations.push_back(std::move(harmonics));
        shapes.ambient_weights.push_back(weight);
    }
    return shapes;
}

const Harmonics sine_demodulation{0.5, 0.5};

CodeShapes impulse_sinusoid(const Request& request) {
    const double width = pulse_width(request, 0);
    const Harmonics light{box_harmonic(0, -width / 2, width), box_harmonic(1, -width / 2, width)};
    return correlate(request, with_mean(light, 1), {sine_demodulation});
}

CodeShapes sinusoid(const Request& request) {
    return correlate(request, capped(request, {1, 1}, 2), {sine_demodulation});
}

CodeShapes square_wave(const Request& request) {
    const double width = pulse_width(request, request.code.number_or("duty", 0.5, {1e-3, 0.999}));
    return correlate(request, pulse(request, -width / 2, width), {box(-0.25, 0.5)});
}

/// Gupta et al. (2018): a cycle along the edges of the K-cube that avoids its all-0 and all-1 corners.
CodeShapes hamiltonian(const Request& request) {
    static const std::vector<std::string_view> cycles[] = {
        {"111000", "001110", "100011"},
        {"000001111110", "001111110000", "111000011100", "100011000111"},
        {"000000000000000111111111111111", "000000011111111111111100000000", "000111111110000000011111110000",
         "011110000111100001110000111100", "110011001100110011000110011001"}};
    const auto& cycle = cycles[request.code["order"].integer(3, 5) - 3];
    std::vector<Harmonics> demodulations;
    for (const std::string_view slots : cycle) {
        std::vector<double> values;
        for (const char slot : slots) values.push_back(slot - '0');
        demodulations.push_back(steps(values));
    }
    return correlate(request, pulse(request, 0, pulse_width(request, 1.0 / cycle[0].size())), demodulations);
}

CodeShapes gates(const Request& request) {
    const double frequency_hz = request.frequency_hz(), period_s = 1 / frequency_hz;
    const double width =
        pulse_width(request, request.code["pulse_s"].number({period_s / 1000, period_s}) * frequency_hz);
    request.coding.pulse_s = width * period_s;
    request.coding.gates.clear();
    std::vector<Harmonics> demodulations;
    for (const Config& gate : request.code["gates_s"].items()) {
        if (demodulations.size() == most_rows) gate.fail(fmt::format("a code has at most {} gates", most_rows));
        const double open_s = gate.items(2)[0].number({-period_s, period_s});
        const double close_s = gate.items(2)[1].number({open_s, open_s + period_s, true});
        request.coding.gates.push_back({open_s, close_s});
        demodulations.push_back(box(open_s * frequency_hz, (close_s - open_s) * frequency_hz));
    }
    return correlate(request, pulse(request, 0, width), demodulations);
}

std::vector<std::vector<double>> read_samples(const Config& config, Bounds bounds) {
    std::vector<std::vector<double>> rows = read_rows(config, bounds);
    if (rows.size() > most_rows) config.fail(fmt::format("a code has at most {} lists", most_rows));
    for (const std::vector<double>& row : rows) {
        if (row.size() < 2 || row.size() > most_samples) {
            config.fail(fmt::format("a period needs from 2 to {} numbers, but has {}", most_samples, row.size()));
        }
    }
    return rows;
}

CodeShapes waveforms(const Request& request) {
    request.coding.measured = true;
    const std::vector<std::vector<double>> lights = read_samples(request.code["light"], {0, 1e30});
    const double mean = std::reduce(lights[0].begin(), lights[0].end()) / lights[0].size();
    if (lights.size() > 1 || mean == 0) request.code["light"].fail("expected one waveform that is not all 0");
    std::vector<Harmonics> demodulations;
    for (const auto& row : read_samples(request.code["demodulation"], zero_to_one)) demodulations.push_back(steps(row));
    return correlate(request, capped(request, steps(lights[0]), std::ranges::max(lights[0]) / mean), demodulations);
}

/// The rows go to the frequencies in equal shares, in order. A single row serves them all.
CodeShapes measured(const Request& request, std::string_view key,
                    Harmonics (*harmonics_of)(const std::vector<double>&)) {
    request.coding.measured = true;
    const std::vector<std::vector<double>> rows = read_samples(request.code[key], {-1e9, 1e9});
    const size_t frequencies = request.frequencies_hz.size(), share = std::max<size_t>(1, rows.size() / frequencies);
    if (rows.size() > 1 && rows.size() % frequencies != 0) {
        request.code[key].fail(fmt::format("{} rows cannot be shared among {} frequencies", rows.size(), frequencies));
    }
    CodeShapes shapes;
    for (size_t row = 0; row < share; ++row) {
        shapes.correlations.push_back(harmonics_of(rows[(request.index * share + row) % rows.size()]));
        shapes.ambient_weights.push_back(request.coding.two_taps ? 0 : shapes.correlations.back()[0].real());
    }
    return shapes;
}

CodeShapes correlations(const Request& request) {
    return measured(request, "correlations", [](const std::vector<double>& samples) {
        Harmonics harmonics = fourier_coefficients(samples);
        harmonics.resize(samples.size() / 2 + 1);
        for (size_t n = 1; 2 * n < samples.size(); ++n) harmonics[n] *= 2;
        return harmonics;
    });
}

CodeShapes fourier_series(const Request& request) {
    return measured(request, "harmonics", [](const std::vector<double>& series) {
        Harmonics harmonics{series[0]};
        for (size_t n = 1; n < series.size(); n += 2)
            harmonics.emplace_back(series[n], n + 1 < series.size() ? -series[n + 1] : 0);
        return harmonics;
    });
}

struct CodeKind {
    std::string_view name;
    CodeShapes (*read)(const Request&);
    int default_taps = 2;
};

constexpr CodeKind code_kinds[] = {
    {"impulse-sinusoid", impulse_sinusoid}, {"sinusoid", sinusoid},        {"square", square_wave},
    {"hamiltonian", hamiltonian},           {"gates", gates, 1},           {"waveforms", waveforms},
    {"correlations", correlations},         {"harmonics", fourier_series},
};

}  // namespace

CodeShapes read_code_shapes(const Config& camera, const std::vector<double>& frequencies_hz, size_t index,
                            Coding& coding) {
    const Config code = camera.section("code");
    const CodeKind& kind = camera.find("code") ? code["type"].row_of(code_kinds) : code_kinds[0];
    coding.two_taps = camera.integer_or("taps", kind.default_taps, 1, 2) == 2;
    return kind.read({code, frequencies_hz, index, coding});
}

}  // namespace echolux
