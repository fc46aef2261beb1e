#include "camera_models/tof/spad.h"

#include <algorithm>
#include <numeric>

#include "core/constants.h"

namespace echolux {
namespace {

/// The samples are joined by straight lines, with 0 before and after.
Curve integrate_pulse(std::vector<double> samples, double step_bins) {
    constexpr int substeps = 8;
    samples.insert(samples.begin(), 0);
    samples.push_back(0);
    const double peak = std::ranges::max_element(samples) - samples.begin();
    const double total = std::reduce(samples.begin(), samples.end());
    Curve arrived{{-peak * step_bins}, {0}};
    for (size_t index = 0; index < (samples.size() - 1) * substeps; ++index) {
        const double height =
            std::lerp(samples[index / substeps], samples[index / substeps + 1], (index % substeps + 0.5) / substeps);
        arrived.x.push_back(((index + 1.0) / substeps - peak) * step_bins);
        arrived.y.push_back(arrived.y.back() + height / (substeps * total));
    }
    return arrived;
}

Curve read_pulse(const Config& code, double bin_width_s) {
    const Bounds duration{bin_width_s / 1000, bin_width_s * 1000};
    if (const auto pulse = code.find("pulse")) {
        const std::vector<std::vector<double>> rows = read_rows(*pulse, {0, 1e30});
        if (rows.size() > 1 || std::ranges::max(rows[0]) == 0) pulse->fail("expected one waveform that is not all 0");
        return integrate_pulse(rows[0], code.number_or("pulse_step_s", bin_width_s, duration) / bin_width_s);
    }
    std::vector<double> gaussian;
    constexpr int steps_per_width = 16;
    for (int step = -40; step <= 40; ++step) gaussian.push_back(std::exp2(-square(2.0 * step / steps_per_width)));
    return integrate_pulse(gaussian,
                           code.number_or("pulse_fwhm_s", bin_width_s, duration) / bin_width_s / steps_per_width);
}

std::vector<double> read_edges(const std::optional<Config>& zones, std::string_view key, int count) {
    std::vector<double> sizes(count, 1), edges{-0.5};
    if (const auto listed = zones ? zones->find(key) : std::nullopt) {
        std::ranges::transform(listed->items(count), sizes.begin(),
                               [](const Config& size) { return size.number({0, 1e9, true}); });
    }
    const double total = std::reduce(sizes.begin(), sizes.end());
    for (const double size : sizes) edges.push_back(edges.back() + count * size / total);
    return edges;
}

}  // namespace

Spad Spad::from_config(const Config& camera, const Lens& lens, double delay_s) {
    const Config code = camera["code"];
    Spad spad{.bins = code["bins"].integer(3, 4096), .bin_width_s = code["bin_width_s"].number({1e-13, 1e-6})};
    if (lens.pixel_count() * spad.bins > size_t{1} << 26) code["bins"].fail("zones times bins may be at most 2^26");
    spad.zero_bin = code.number_or("zero_bin", 0, {-1e4, 1e4}) + delay_s / spad.bin_width_s;
    spad.pulse_rate_hz = code["pulse_rate_hz"].number({1, 1.000001 / (spad.bins * spad.bin_width_s)});
    spad.arrived = read_pulse(code, spad.bin_width_s);
    spad.pile_up = code.flag_or("pile_up", true);
    spad.column_edges = read_edges(find_unless_none(camera, "zones"), "widths", lens.width);
    spad.row_edges = read_edges(find_unless_none(camera, "zones"), "heights", lens.height);
    return spad;
}

double Spad::bin_width_m() const { return bin_width_s * speed_of_light_m_s; }

double Spad::pulse_share(double bins_after_peak) const {
    return arrived.at(bins_after_peak + 0.5) - arrived.at(bins_after_peak - 0.5);
}

double Spad::pulses(double exposure_s) const { return exposure_s * pulse_rate_hz; }

void pile_up(std::span<float> histogram, double pulses) {
    double waiting = pulses;
    for (float& bin : histogram) {
        bin = -waiting * std::expm1(-bin / pulses);
        waiting = std::max(waiting - bin, 0.0);
    }
}

void undo_pile_up(std::span<float> histogram, double pulses) {
    double waiting = pulses;
    for (float& bin : histogram) {
        const double share = std::min(bin / std::max(waiting, 1.0), 0.999999);
        waiting -= bin;
        bin = -pulses * std::log1p(-share);
    }
}

}  // namespace echolux
