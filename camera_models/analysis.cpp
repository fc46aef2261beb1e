#include "camera_models/analysis.h"

#include <numeric>

#include "camera_models/tof/shot.h"
#include "camera_models/wall.h"

namespace echolux {
namespace {

constexpr double pinhole_deg = 1e-3;
const Lens one_pixel = Lens::from_fov(1, 1, pinhole_deg);

Camera central_pixel(const Camera& camera) {
    camera.require_time_of_flight("analyze");
    Camera pixel = camera.changed(std::string("lens: {size: [1, 1], fov_x_deg: 1e-3}\nmaps: none\npattern: none\n") +
                                  (camera.spad ? "zones: none\n" : "optics: {aperture_m: 0}\n"));
    pixel.decoder.bilateral_filter = pixel.decoder.edge_filter = false;
    if (pixel.decoder.type == "kde") pixel.decoder.type = "lf2";  // which unwraps a pixel without its neighbours
    return pixel;
}

/// What is left of the path's gradient once the other unknowns' have explained what they can is the information on it.
double cramer_rao_bound_m(const Camera& camera, const Signal& signal, Settings settings) {
    constexpr float step_m = 2e-3F, step = 0.02F;
    const size_t channels = camera.channels.size();
    std::vector<float> variance(channels);
    const auto mean = [&](float extra_path_m, float gain, std::span<float> variance_out = {}) {
        std::vector<float> clean(channels);
        Shot(camera, one_pixel, RandomKey(0), settings)
            .expose(signal, {.clean = clean, .variance = variance_out}, {{&extra_path_m, 1}, {&gain, 1}});
        return clean;
    };
    const std::vector<float> centre = mean(0, 1, variance), nearer = mean(-step_m, 1), farther = mean(step_m, 1),
                             brighter = mean(0, 1 + step);
    settings.ambient_w_m2 +=
        step * (settings.ambient_w_m2 + settings.power_w_sr * signal[total_plane] / signal[ambient_plane]);
    const std::vector<float> sunnier = mean(0, 1);
    const bool sees_ambient =
        camera.spad || std::ranges::any_of(camera.coding.correlations, [](const Correlation& code) {
            return std::abs(code.ambient_weight()) > 1e-6;
        });

    std::vector<double> others, slopes;
    for (size_t k = 0; k < channels; ++k) {
        const double weight = 1 / std::sqrt(variance[k] + (camera.has_adc() ? 1.0 / 12 : 1e-30));
        slopes.push_back(weight * (farther[k] - nearer[k]) / step_m);  // per metre of range, which is two of path
        others.push_back(weight * (brighter[k] - centre[k]));
        if (sees_ambient) others.push_back(weight * (sunnier[k] - centre[k]));
    }
    const std::vector<double> fit = least_squares(others, slopes);
    double information = 0;
    for (size_t k = 0; k < channels; ++k)
        information += square(std::inner_product(fit.begin(), fit.end(), &others[k * fit.size()], -slopes[k]));
    return 1 / std::sqrt(information);
}

/// An error past half of the fastest period, or past five of a SPAD's bins, belongs to another peak.
double unwrapping_limit_m(const Camera& camera) {
    if (camera.spad) return 5 * camera.spad->bin_width_m() / 2;
    return speed_of_light_m_s / (4 * std::ranges::max(camera.channels, {}, &Channel::frequency_hz).frequency_hz);
}

/// A full well leaves no mark on a camera without a code for it, so one is given here.
double saturated_share(Camera camera, const Lens& lens, const Signal& signal, const Settings& settings, RandomKey key) {
    if (!camera.sensor) return 0;
    constexpr float mark = 1e30F;
    Adc adc = camera.sensor->adc.value_or(Adc{-mark / 2, mark / 2});
    if (!camera.coding.two_taps) adc.low_dn = -mark / 2;
    adc.saturated_dn = mark;
    camera.sensor->adc = adc;
    Image<float> raw(lens.width, lens.height, camera.channels.size());
    Shot(camera, lens, key, settings).expose(signal, {.noisy = raw.values()});
    double count = 0;
    for (size_t pixel = 0; pixel < lens.pixel_count(); ++pixel) {
        bool is_saturated = false;
        for (int k = 0; k < raw.planes(); ++k) is_saturated |= raw.plane(k)[pixel] == mark;
        count += is_saturated;
    }
    return count / lens.pixel_count();
}

Lens lens_of_trials(int trials) {
    const int width = std::min(trials, 256);
    return Lens::from_fov(width, (trials + width - 1) / width, pinhole_deg * width / trials);
}

}  // namespace

Analyzer::Analyzer(const Camera& camera, int trials)
    : camera_(central_pixel(camera)), lens_(lens_of_trials(trials)), decoder_(camera_, lens_, {}) {}

Performance Analyzer::measure(const Conditions& conditions, RandomKey key) const {
    Settings settings = camera_.settings.middle();
    settings.ambient_w_m2 = conditions.ambient_w_m2;
    settings.exposure_s = conditions.exposure_s;
    const Signal pixel =
        reduce_light(camera_, FlatWall{conditions.range_m, conditions.albedo}.light(one_pixel, {}), one_pixel);
    Signal signal = Signal::unset(lens_.width, lens_.height, pixel.planes());
    for (int plane = 0; plane < pixel.planes(); ++plane) std::ranges::fill(signal.plane(plane), pixel[plane]);

    Image<float> raw(lens_.width, lens_.height, camera_.channels.size()), z_m(lens_.width, lens_.height);
    Image<float> clean = raw;
    Shot(camera_, lens_, key, settings).expose(signal, {clean.values(), raw.values()});
    decoder_.decode({clean.values()}, z_m.values());
    const float noise_free_z_m = z_m[0];
    decoder_.decode({raw.values()}, z_m.values());

    const double limit_m = unwrapping_limit_m(camera_), span_m = camera_.decoder.max_range_m,
                 trials = z_m.pixel_count();
    const bool repeats = !camera_.spad && conditions.range_m <= span_m * 1.000001;  // beyond it, a wrap is a failure
    const auto error_of = [&](double z) {
        return repeats ? std::remainder(z - conditions.range_m, span_m) : z - conditions.range_m;
    };
    double decoded = 0, right = 0, sum = 0, squares = 0, sizes = 0;
    for (const float z : z_m.values()) {
        if (z == 0) continue;
        const double error_m = error_of(z);
        ++decoded, sizes += std::abs(error_m);
        if (std::abs(error_m) <= limit_m) ++right, sum += error_m, squares += square(error_m);
    }
    return {.bias_m = sum / right,
            .precision_m = right > 1 ? std::sqrt(std::max(squares - sum * sum / right, 0.0) / (right - 1)) : NAN,
            .noise_free_bias_m = noise_free_z_m > 0 ? error_of(noise_free_z_m) : NAN,
            .bound_m = camera_.sensor ? cramer_rao_bound_m(camera_, pixel, settings) : 0,
            .mean_error_m = sizes / decoded,
            .saturated_share = saturated_share(camera_, lens_, signal, settings, key),
            .undecoded_share = 1 - decoded / trials,
            .wrongly_unwrapped_share = (decoded - right) / trials};
}

}  // namespace echolux
