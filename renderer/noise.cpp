#include "renderer/noise.h"

#include "core/parallel.h"

namespace echolux {
namespace {

constexpr float least_sharp_share = 0.1F;
/// Where returns cancel, phase is wild at any sample count, and a few such pixels would take all the effort.
constexpr float least_contrast = 0.1F;

struct PixelNoise {
    std::array<float, Spectrum::frequencies> error_mm{};
    float total = 0, amplitude = 0, lost = 0;
    bool is_lit = false;
};

PixelNoise pixel_noise(const LightDraft& draft, size_t pixel) {
    const auto& [width, height, returns, links, probes] = draft.light;
    Estimate light = draft.sharp[pixel];
    PixelNoise noise;
    for (size_t r = returns.first[pixel]; r < returns.first[pixel + 1]; ++r) {
        if (links.first[r] == links.first[r + 1]) continue;
        Estimate blend;
        for (size_t link = links.first[r]; link < links.first[r + 1]; ++link) {
            const float weight = returns.response[r] * links.weight[link] / Links::whole;
            blend.add(draft.probes[links.probe[link]].irradiance, weight);
            noise.lost += weight * draft.probes[links.probe[link]].lost;
        }
        const Spectrum delay = Spectrum::delay(returns.path_m[r]);
        light.add({delay * blend.value, delay * blend.error}, 1);
    }
    noise.total = light.value.total;
    if (!(noise.total > 0)) return noise;
    noise.is_lit = draft.sharp[pixel].value.total > least_sharp_share * noise.total;
    for (int f = 0; f < Spectrum::frequencies; ++f) {
        const std::complex<float> value = light.value.phasors[f] / noise.total,
                                  error = light.error.phasors[f] / noise.total;
        const float contrast_squared = std::max(std::norm(value), square(least_contrast));
        noise.error_mm[f] = std::abs((error * std::conj(value)).imag()) / contrast_squared * Spectrum::mm_per_rad(f);
        noise.amplitude += noise.total * (noise.is_lit ? std::sqrt(contrast_squared) : 1) / Spectrum::frequencies;
    }
    return noise;
}

}  // namespace

double NoiseSurvey::relative_error() const {
    double worst = 0;
    for (int f = 0; f < Spectrum::frequencies; ++f)
        worst = std::max(worst, error_mm[f] / Spectrum::default_error_mm[f]);
    return worst;
}

NoiseSurvey survey_noise(const LightDraft& draft) {
    const auto& [width, height, returns, links, probes] = draft.light;
    std::vector<PixelNoise> pixels(draft.sharp.size());
    parallel_for(height, [&, row_size = width](size_t y) {
        for (size_t pixel = y * row_size; pixel < (y + 1) * row_size; ++pixel)
            pixels[pixel] = pixel_noise(draft, pixel);
    });

    NoiseSurvey survey{.leverage = std::vector<float>(draft.probes.size())};
    const bool any_lit = std::ranges::any_of(pixels, &PixelNoise::is_lit);
    double counted = 0, kept = 0, lost = draft.lost_sharp_energy;
    for (size_t pixel = 0; pixel < pixels.size(); ++pixel) {
        const PixelNoise& noise = pixels[pixel];
        kept += noise.total;
        lost += noise.lost;
        if (!(noise.total > 0)) continue;
        for (size_t r = returns.first[pixel]; r < returns.first[pixel + 1]; ++r) {
            for (size_t link = links.first[r]; link < links.first[r + 1]; ++link) {
                survey.leverage[links.probe[link]] +=
                    returns.response[r] * links.weight[link] / Links::whole / noise.amplitude;
            }
        }
        if (any_lit && !noise.is_lit) continue;
        ++counted;
        for (int f = 0; f < Spectrum::frequencies; ++f) survey.error_mm[f] += noise.error_mm[f];
    }
    for (double& error_mm : survey.error_mm) error_mm /= std::max(counted, 1.0);
    survey.lost_energy_share = lost > 0 ? lost / (lost + kept) : 0;
    return survey;
}

}  // namespace echolux
