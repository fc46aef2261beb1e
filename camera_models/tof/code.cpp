#include "camera_models/tof/code.h"

#include <fmt/core.h>

#include <algorithm>

#include "camera_models/camera.h"
#include "camera_models/tof/waveforms.h"

namespace echolux {
namespace {

constexpr size_t most_channels = 256;
constexpr size_t most_waves = 24;
/// Harmonics that together make up less than this share of the strongest move the phase by under 0.1 mrad.
constexpr double negligible_share = 1e-4;

void drop_negligible(Harmonics& harmonics) {
    double strongest = 0, dropped = 0;
    for (size_t n = 1; n < harmonics.size(); ++n) strongest = std::max(strongest, std::abs(harmonics[n]));
    while (harmonics.size() > 2 && (dropped += std::abs(harmonics.back())) <= negligible_share * strongest) {
        harmonics.pop_back();
    }
    for (size_t n = 1; n < harmonics.size(); ++n) {
        if (std::abs(harmonics[n]) < 1e-9 * strongest) harmonics[n] = 0;
    }
}

/// The frequency below which 99% of the correlation's varying power lies.
double bandwidth_of(const Correlation& correlation) {
    const Harmonics& harmonics = correlation.harmonics();
    double total = 0, tail = 0;
    for (size_t n = 1; n < harmonics.size(); ++n) total += std::norm(harmonics[n]);
    size_t last = harmonics.size() - 1;
    while (last > 1 && (tail += std::norm(harmonics[last])) <= 0.01 * total) --last;
    return last * correlation.frequency_hz();
}

/// Leaves the waves empty if there would be too many.
void list_waves(Coding& coding) {
    std::vector<double> waves_hz;
    std::vector<std::vector<Coding::Term>> terms;
    for (const Correlation& correlation : coding.correlations) {
        terms.emplace_back();
        for (size_t n = 1; n < correlation.harmonics().size(); ++n) {
            if (correlation.harmonics()[n] == 0.0) continue;
            const double frequency_hz = n * correlation.frequency_hz();
            const size_t wave = std::ranges::find(waves_hz, frequency_hz) - waves_hz.begin();
            if (wave == most_waves) return;
            if (wave == waves_hz.size()) waves_hz.push_back(frequency_hz);
            terms.back().push_back({static_cast<int>(wave), std::complex<float>(correlation.harmonics()[n])});
        }
    }
    coding.wave_frequencies_hz = std::move(waves_hz);
    coding.terms = std::move(terms);
}

/// A code with a shape for each channel is not stepped, but may still say what phases its channels stand for.
std::vector<double> read_phases_rad(const Config& camera, size_t frequencies, size_t index, size_t shapes) {
    const auto listed = camera.find("phases_deg"), count = camera.find("phases");
    if (listed && count) listed->fail("give either this or phases, not both");
    if (!listed && !count && shapes > 1) return std::vector<double>(shapes);
    std::vector<double> phases_rad;
    if (listed) {
        const std::vector<std::vector<double>> rows = read_rows(*listed, {-720, 720});
        if (rows.size() > 1 && rows.size() != frequencies) listed->fail("give one list, or one for each frequency");
        for (const double phase_deg : rows[index % rows.size()]) phases_rad.push_back(radians(phase_deg));
    } else {
        const int steps = camera["phases"].integer(1, most_channels);
        for (int step = 0; step < steps; ++step) phases_rad.push_back(two_pi * step / steps);
    }
    if (shapes > 1 && phases_rad.size() != shapes) {
        (listed ? *listed : camera["phases"])
            .fail(fmt::format("the code has {0} channels at each frequency; set phases: {0}", shapes));
    }
    return phases_rad;
}

}  // namespace

Coding read_coding(const Config& camera, double delay_s, std::vector<Channel>& channels) {
    Coding coding;
    const std::vector<double> frequencies_hz = read_numbers(camera["frequencies_hz"], {1e3, 1e11});
    const auto contrasts = find_unless_none(camera, "contrast_at_hz");
    const Curve contrast = contrasts ? Curve::from_config(*contrasts, {0, 1, true}) : Curve{};
    for (size_t index = 0; index < frequencies_hz.size(); ++index) {
        const double frequency_hz = frequencies_hz[index];
        const CodeShapes shapes = read_code_shapes(camera, frequencies_hz, index, coding);
        const size_t count = shapes.correlations.size();
        coding.stepped = count == 1;
        if (count == 0) camera["code"].fail("it has no channel");
        const std::vector<double> phases_rad = read_phases_rad(camera, frequencies_hz.size(), index, count);
        if (channels.size() + phases_rad.size() > most_channels) {
            camera["frequencies_hz"].fail(fmt::format("a camera has at most {} channels", most_channels));
        }
        for (size_t step = 0; step < phases_rad.size(); ++step) {
            Harmonics harmonics = shapes.correlations[step % count];
            drop_negligible(harmonics);
            const double shift_rad = (count == 1 ? phases_rad[step] : 0) + two_pi * frequency_hz * delay_s;
            const double depth = contrast.empty() ? 1 : contrast.at(frequency_hz);
            for (size_t n = 1; n < harmonics.size(); ++n) harmonics[n] *= std::polar(depth, n * shift_rad);
            coding.correlations.emplace_back(frequency_hz, std::move(harmonics), shapes.ambient_weights[step % count]);
            coding.bandwidth_hz = std::max(coding.bandwidth_hz, bandwidth_of(coding.correlations.back()));
            channels.push_back({frequency_hz, phases_rad[step]});
        }
    }
    list_waves(coding);
    return coding;
}

}  // namespace echolux
