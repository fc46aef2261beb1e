#include "renderer/noise.h"

#include "core/parallel.h"

namespace echolux {
namespace {

constexpr float least_sharp_share = 0.1F;
/// Where returns cancel, phase is wild at any sample count, and a few such pixels would take all the effort.
constexpr float least_contrast = 0.1F;

using Errors = std::array<double, Spectrum::frequencies>;

struct PixelNoise {
    Spectrum light;
    Errors error_mm{};
    float amplitude = 0, lost = 0;
    bool is_lit = false;
};

float contrast_squared(const Spectrum& light, int f) {
    return std::max(std::norm(light.phasors[f] / light.total), square(least_contrast));
}

void add_range_error(const Spectrum& light, const Spectrum& error, Errors& errors_mm) {
    for (int f = 0; f < Spectrum::frequencies; ++f) {
        const float across = (error.phasors[f] / light.total * std::conj(light.phasors[f] / light.total)).imag();
        errors_mm[f] += std::abs(across) / contrast_squared(light, f) * Spectrum::mm_per_rad(f);
    }
}

Estimate blend_at(const LightDraft& draft, size_t r) {
    const Links& links = draft.light.links;
    Estimate blend;
    for (size_t link = links.first[r]; link < links.first[r + 1]; ++link) {
        blend.add(draft.probes[links.probe[link]].irradiance, 1.0F * links.weight[link] / Links::whole);
    }
    return blend;
}

void add_reflected(const Returns& returns, size_t r, const Estimate& irradiance, Estimate& light) {
    const Spectrum delay = Spectrum::delay(returns.path_m[r]);
    light.add({delay * irradiance.value, delay * irradiance.error}, returns.response[r]);
}

PixelNoise pixel_noise(const LightDraft& draft, size_t pixel) {
    const auto& [width, height, returns, links, probes] = draft.light;
    Estimate light = draft.sharp[pixel];
    PixelNoise noise;
    for (size_t r = returns.first[pixel]; r < returns.first[pixel + 1]; ++r) {
        add_reflected(returns, r, blend_at(draft, r), light);
        for (size_t link = links.first[r]; link < links.first[r + 1]; ++link) {
            noise.lost +=
                returns.response[r] * links.weight[link] / Links::whole * draft.probes[links.probe[link]].lost;
        }
    }
    noise.light = light.value;
    if (!(noise.light.total > 0)) return noise;
    noise.is_lit = draft.sharp[pixel].value.total > least_sharp_share * noise.light.total;
    add_range_error(noise.light, light.error, noise.error_mm);
    for (int f = 0; f < Spectrum::frequencies; ++f) {
        noise.amplitude += noise.light.total * (noise.is_lit ? std::sqrt(contrast_squared(noise.light, f)) : 1) /
                           Spectrum::frequencies;
    }
    return noise;
}

/// A fresh gather differs from a blend by the bias of sharing and by the noise of both, which their halves show.
Errors sharing_bias_mm(const LightDraft& draft, std::span<const PixelNoise> pixels) {
    Errors differences_mm{}, noises_mm{}, bias_mm{};
    int count = 0;
    for (const SpotCheck& check : draft.spot_checks) {
        if (!pixels[check.pixel].is_lit) continue;
        ++count;
        Estimate difference;
        for (auto [r, irradiance] : check.irradiance_by_return) {
            irradiance.add(blend_at(draft, r), -1);
            add_reflected(draft.light.returns, r, irradiance, difference);
        }
        add_range_error(pixels[check.pixel].light, difference.value, differences_mm);
        add_range_error(pixels[check.pixel].light, difference.error, noises_mm);
    }
    for (int f = 0; count > 0 && f < Spectrum::frequencies; ++f) {
        bias_mm[f] = std::sqrt(std::max(0.0, square(differences_mm[f]) - square(noises_mm[f]))) / count;
    }
    return bias_mm;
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
        kept += noise.light.total;
        lost += noise.lost;
        if (!(noise.light.total > 0)) continue;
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
    const Errors bias_mm = sharing_bias_mm(draft, pixels);
    for (int f = 0; f < Spectrum::frequencies; ++f)
        survey.error_mm[f] = std::hypot(survey.error_mm[f] / std::max(counted, 1.0), bias_mm[f]);
    survey.lost_energy_share = lost > 0 ? lost / (lost + kept) : 0;
    return survey;
}

}  // namespace echolux
