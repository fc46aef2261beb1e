#include <fmt/ranges.h>

#include <numeric>

#include "camera_models/calibration/lenslet_calibration.h"
#include "camera_models/numerics.h"
#include "core/constants.h"
#include "core/error.h"
#include "core/parallel.h"

namespace echolux {
namespace {

constexpr int level_count = 32;
constexpr std::string_view source = "'measured: repeated frames'";

/// Each pixel's mean above black and its variance over time, which no fixed pattern enters.
struct PixelNoise {
    Image<float> mean_dn, variance_dn2;
};

PixelNoise measure(const SensorImages& images, float black_dn) {
    const Frames& frames = images.frames;
    PixelNoise noise{{frames.width, frames.height}, {frames.width, frames.height}};
    auto frame = Image<float>::unset(frames.width, frames.height);
    double first_dn = 0;
    for (size_t index = 0; index < frames.count; ++index) {
        frames.read(index, frame.values());
        const double level_dn =
            std::accumulate(frame.row(0), frame.row(frames.height), 0.0) / frame.pixel_count() - black_dn;
        if (!(level_dn > 0))
            reject("{}: is no brighter than the base camera's black level, {:g}", images.name, black_dn);
        if (index == 0) first_dn = level_dn;
        const float steady = first_dn / level_dn;  // a lamp's flicker would pass for noise
        if (std::abs(steady - 1) > 0.1) {
            reject("{}: frame {} is {:.2f} times as bright as the first; scene and exposure must stay the same",
                   images.name, index, 1 / steady);
        }
        parallel_for(frames.height, [&](int y) {
            float *mean = noise.mean_dn.row(y), *squares = noise.variance_dn2.row(y);
            for (int x = 0; x < frames.width; ++x) {
                const float value = (frame.at(x, y) - black_dn) * steady, step = value - mean[x];
                mean[x] += step / (index + 1);
                squares[x] += step * (value - mean[x]) / (frames.count - 1);
            }
        });
    }
    return noise;
}

/// Pixels of about one brightness.
struct Level {
    double count = 0, mean_dn = 0, variance_dn2 = 0;
};

/// For each channel, the levels that have enough pixels and lie clear of both ends of the ADC.
std::vector<std::vector<Level>> sort_into_levels(const PixelNoise& noise, const Mosaic& mosaic, Bounds range_dn) {
    const double highest_dn = std::ranges::max(noise.mean_dn.values());
    std::vector<std::vector<Level>> channels(mosaic.is_bayer ? 4 : 1, std::vector<Level>(level_count));
    for (int y = 0; y < noise.mean_dn.height(); ++y) {
        for (int x = 0; x < noise.mean_dn.width(); ++x) {
            const double mean_dn = noise.mean_dn.at(x, y);
            const int index = std::clamp(mean_dn / highest_dn * level_count, 0.0, level_count - 1.0);
            Level& level = channels[mosaic.is_bayer ? mosaic.channel(x, y) : 0][index];
            level = {level.count + 1, level.mean_dn + mean_dn, level.variance_dn2 + noise.variance_dn2.at(x, y)};
        }
    }
    for (std::vector<Level>& levels : channels) {
        std::erase_if(levels, [](const Level& level) { return level.count < 50; });
        double widest_dn = 0;  // so far: clipping narrows the noise, and must not hide itself
        for (Level& level : levels) {
            level = {level.count, level.mean_dn / level.count, level.variance_dn2 / level.count};
            widest_dn = std::max(widest_dn, std::sqrt(level.variance_dn2));
            if (level.mean_dn - 3 * widest_dn < range_dn.low || level.mean_dn + 4 * widest_dn > range_dn.high)
                level.count = 0;
        }
        std::erase_if(levels, [](const Level& level) {
            return level.count == 0 || level.variance_dn2 < 1e-9 * square(level.mean_dn);
        });
    }
    return channels;
}

struct NoiseCurve {
    double gain_dn_e, dark_dn2;

    double at(double mean_dn) const { return gain_dn_e * mean_dn + dark_dn2; }
};

/// A variance is known to a share of itself that falls with the root of its pixels.
NoiseCurve fit_curve(const std::vector<Level>& levels, bool with_held_out) {
    std::vector<double> terms, variances;
    for (size_t row = 0; row < levels.size(); ++row) {
        if (is_held_out(row) && !with_held_out) continue;
        const double weight = std::sqrt(levels[row].count) / levels[row].variance_dn2;
        terms.insert(terms.end(), {weight * levels[row].mean_dn, weight});
        variances.push_back(weight * levels[row].variance_dn2);
    }
    const std::vector<double> line = least_squares(terms, variances);
    return {line[0], line[1]};
}

double held_out_error(const std::vector<Level>& levels) {
    const NoiseCurve curve = fit_curve(levels, false);
    double count = 0, squares = 0;
    for (size_t row = 0; row < levels.size(); ++row) {
        if (!is_held_out(row)) continue;
        count += levels[row].count;
        squares += levels[row].count * square(curve.at(levels[row].mean_dn) / levels[row].variance_dn2 - 1);
    }
    return std::sqrt(squares / count);
}

Calibration::Fit plot_of(std::string label, const std::vector<Level>& levels, NoiseCurve curve) {
    Calibration::Fit fit{std::move(label)};
    for (const Level& level : levels) {
        fit.measured.x.push_back(level.mean_dn);
        fit.measured.y.push_back(std::sqrt(level.variance_dn2));
        fit.fitted.x.push_back(level.mean_dn);
        fit.fitted.y.push_back(std::sqrt(curve.at(level.mean_dn)));
    }
    return fit;
}

/// Makes the values factors on their mean, which it returns.
double factor_out_mean(std::vector<double>& values) {
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / values.size();
    for (double& value : values) value = mean > 0 ? value / mean : 1;
    return mean;
}

}  // namespace

Calibration calibrate_repeats(const Camera& base, const SensorImages& images) {
    if (!base.sensor) reject("{}: noise needs a base camera with a sensor, for its black level and ADC", images.name);
    if (images.frames.count < 2) reject("{}: is one frame, but noise needs two or more", images.name);
    if (images.has_lost_noise)
        reject("{}: JPEG and 8-bit pictures have lost the sensor's noise; give raw frames or 16-bit PNG", images.name);
    const Mosaic mosaic = stage_of(base).mosaic;
    const double black_dn = base.settings.middle().offset_dn;
    const std::optional<Adc> adc = base.sensor->adc;
    const auto channels = sort_into_levels(measure(images, black_dn), mosaic,
                                           adc ? Bounds{adc->low_dn - black_dn, adc->high_dn - black_dn} : Bounds{});
    Calibration result{.plots = {{"Noise", "mean above black (DN)", "standard deviation (DN)"}}};
    std::vector<double> gains, read_noises;
    for (const std::vector<Level>& levels : channels) {
        const std::string label(mosaic.is_bayer ? Mosaic::channel_names[gains.size()] : "Grey");
        if (levels.size() < 5 || levels[0].mean_dn > levels.back().mean_dn / 2) {
            reject(
                "{}: channel {} has noise at too few levels; the frames must be separate exposures, with dark and "
                "bright parts",
                images.name, label);
        }
        const NoiseCurve curve = fit_curve(levels, true);
        const double error = held_out_error(levels);
        if (!(curve.gain_dn_e > 0 && error < 0.15)) {
            reject(
                "{}: the variance of channel {} does not rise in line with its mean; the frames must be raw, and the "
                "scene still",
                images.name, label);
        }
        gains.push_back(curve.gain_dn_e);
        read_noises.push_back(std::sqrt(std::max(curve.dark_dn2 - (adc ? quantisation_dn2 : 0), 0.0)) /
                              curve.gain_dn_e);
        result.report.push_back(
            fmt::format("{}: gain {:.4g} DN/e-, read noise {:.3g} e-; held-out variances miss by {:.1f}% rms.", label,
                        gains.back(), read_noises.back(), 100 * error));
        result.plots[0].fits.push_back(plot_of(label, levels, curve));
    }
    const double gain_dn_e = factor_out_mean(gains), read_noise_e = factor_out_mean(read_noises);
    const std::string factors = fmt::format("bayer: {{gain: [{:.4f}], read_noise: [{:.4f}]}}\n", fmt::join(gains, ", "),
                                            fmt::join(read_noises, ", "));
    result.camera = base.changed(
        fmt::format("sensor: {{gain_dn_e: {0:.5g}, read_noise_e: {1:.4g}, shot_noise: true}}\n{2}"
                    "provenance: {{sensor.gain_dn_e: {3}, sensor.read_noise_e: {3}, sensor.shot_noise: {3}{4}}}",
                    gain_dn_e, read_noise_e, mosaic.is_bayer ? factors : "", source,
                    mosaic.is_bayer ? fmt::format(", bayer.gain: {0}, bayer.read_noise: {0}", source) : ""));
    return result;
}

}  // namespace echolux
