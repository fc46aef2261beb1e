#include <fmt/format.h>

#include <fstream>
#include <numeric>

#include "camera_models/calibration/calibration.h"
#include "camera_models/decoders/decoder.h"
#include "camera_models/files/camera_file.h"
#include "camera_models/tof/shot.h"
#include "camera_models/wall.h"
#include "core/error.h"
#include "core/input_file.h"

namespace echolux {
namespace {

/// The means of the even and of the odd frames, of all, and the variance between frames.
struct Averages {
    std::array<Image<float>, 2> halves;
    Image<float> mean, variance;
};

Averages average(const Camera& camera, const Frames& frames) {
    Image<float> frame(frames.width, frames.height, frames.channels);
    Averages found{{frame, frame}, frame, frame};
    const RawLevels levels(camera);
    for (size_t index = 0; index < frames.count; ++index) {
        frames.read(index, frame.values());
        for (size_t at = 0; at < frames.frame_size(); ++at) {  // Welford's running sums
            const float value = levels.is_saturated(frame[at]) ? NAN : frame[at], step = value - found.mean[at];
            found.mean[at] += step / (index + 1.0F);
            found.variance[at] += step * (value - found.mean[at]) / std::max(frames.count - 1.0F, 1.0F);
            float& half = found.halves[index % 2][at];
            half += (value - half) / ((index >> 1) + 1.0F);
        }
    }
    return found;
}

float median_of(std::vector<float> values) {
    std::erase_if(values, [](float value) { return !std::isfinite(value); });
    return quantile(std::move(values), 0.5);
}

/// On a plane, 1 / z is linear in the ray's tangents. A second pass leaves out the pixels far from the first plane.
FlatWall fit_wall(const std::string& file, const Lens& lens, const Image<float>& z_m) {
    const size_t stride = std::max<size_t>(1, lens.pixel_count() / 20'000);
    std::vector<double> plane{0, 0, 0};
    double tolerance = INFINITY;
    for (int pass = 0; pass < 3; ++pass) {
        std::vector<double> terms, targets;
        for (size_t pixel = 0; pixel < lens.pixel_count(); pixel += stride) {
            const auto [y, x] = std::div(static_cast<int>(pixel), lens.width);
            const Vec3d ray = lens.ray(x, y), tangents = ray / ray.z;
            if (z_m[pixel] <= 0 ||
                std::abs(dot(tangents, Vec3d{plane[0], plane[1], plane[2]}) - 1 / z_m[pixel]) > tolerance)
                continue;
            terms.insert(terms.end(), {tangents.x, tangents.y, 1});
            targets.push_back(1 / z_m[pixel]);
        }
        if (targets.size() * stride < lens.pixel_count() / 2)
            reject("{}: under half of the pixels see a flat wall that is neither dark nor saturated", file);
        plane = least_squares(terms, targets);
        std::vector<float> misses(targets.size());
        for (size_t row = 0; row < targets.size(); ++row)
            misses[row] = std::abs(std::inner_product(plane.begin(), plane.end(), &terms[3 * row], -targets[row]));
        tolerance = 6 * median_of(misses) + 1e-6;
    }
    if (plane[2] <= 0 || tolerance > 0.5 * plane[2])
        reject("{}: does not show one flat wall within the camera's unambiguous range", file);
    return {.z_m = 1 / plane[2], .normal = normalized(Vec3d{plane[0], plane[1], plane[2]})};
}

/// Compares frames with what the camera would see of the wall if all its pixels were alike.
class WallComparison {
public:
    WallComparison(const Camera& even, const WallFacts& facts, const std::string& file, const Image<float>& mean)
        : camera_(even),
          facts_(facts),
          decoder_(even, facts.lens, facts.emitter),
          wall_(fit_wall(file, facts.lens, facts.z_m.empty() ? decode(mean) : facts.z_m)) {
        wall_.albedo = facts.albedo.value_or(0.5);
        light_ = wall_.light(facts.lens, facts.emitter);
    }

    const FlatWall& wall() const { return wall_; }

    /// NaN where a pixel cannot be decoded.
    Image<float> delays_m(const Image<float>& raw) const {
        Image<float> map = decode(raw);
        for (int y = 0; y < map.height(); ++y) {
            for (int x = 0; x < map.width(); ++x) {
                const double path_m =
                    FlatWall{map.at(x, y)}.seen_along(facts_.lens.ray(x, y), facts_.emitter.offset_m).path_m;
                const double late_m = path_m - light_.returns.path_m[y * map.width() + x];
                map.at(x, y) = map.at(x, y) > 0 ? std::remainder(late_m, 2 * camera_.decoder.max_range_m) : NAN;
            }
        }
        return map;
    }

    /// The slope of each pixel's readings against the expected ones, with what all channels share left out.
    Image<float> gains(const Image<float>& raw, const Image<float>& delays_m) const {
        Image<float> expected = raw, map = delays_m;
        expose(camera_, {.clean = expected.values()}, delays_m, {});
        for (size_t pixel = 0; pixel < map.pixel_count(); ++pixel) {
            double mean = 0, match = 0, norm = 0;
            for (int k = 0; k < raw.planes() && raw.planes() > 2; ++k) mean += expected.plane(k)[pixel] / raw.planes();
            for (int k = 0; k < raw.planes(); ++k) {
                match += (expected.plane(k)[pixel] - mean) * raw.plane(k)[pixel];
                norm += square(expected.plane(k)[pixel] - mean);
            }
            map[pixel] = std::max(match / norm, 0.0);
        }
        return map;
    }

    void expose(const Camera& camera, const RawOutput& out, const Image<float>& delays_m,
                std::span<const float> gains) const {
        Shot(camera, facts_.lens, RandomKey(0), camera.settings.middle())
            .expose(reduce_light(camera, light_, facts_.lens), out, {delays_m.values(), gains, gains});
    }

private:
    Image<float> decode(const Image<float>& raw) const {
        Image<float> z_m(raw.width(), raw.height());
        decoder_.decode({raw.values()}, z_m.values());
        return z_m;
    }

    const Camera& camera_;
    const WallFacts& facts_;
    Decoder decoder_;
    FlatWall wall_;
    Light light_;
};

/// Returns how many there were.
size_t fill_gaps(Image<float>& map) {
    const float median = median_of({map.values().begin(), map.values().end()});
    const auto is_gap = [](float value) { return !std::isfinite(value); };
    const size_t gaps = std::ranges::count_if(map.values(), is_gap);
    std::ranges::replace_if(map.values(), is_gap, median);
    return gaps;
}

float central_median(const Image<float>& map) {
    std::vector<float> values;
    for (int y = map.height() * 9 / 20; y <= map.height() * 11 / 20; ++y) {
        values.insert(values.end(), map.row(y) + map.width() * 9 / 20, map.row(y) + map.width() * 11 / 20 + 1);
    }
    return median_of(values);
}

double finite_mean(const Image<float>& values, const Image<float>& where) {
    double sum = 0, count = 0;
    for (size_t at = 0; at < values.values().size(); ++at) {
        if (std::isfinite(where[at])) sum += values[at], ++count;
    }
    return sum / count;
}

/// The amplitude fixes power times contrast. The noise follows all the light, and so tells the two apart.
std::string find_power(const Camera& even, const WallComparison& comparison, const Averages& frames,
                       const Image<float>& delays_m, const Image<float>& vignetting, double gain, bool has_noise,
                       std::vector<std::string>& report) {
    const Settings settings = even.settings.middle();
    double power_w_sr = settings.power_w_sr * gain, contrast = settings.contrast;
    if (has_noise && even.sensor && even.sensor->shot_noise && even.sensor->noise_table.empty()) {
        const auto variance_with = [&](double power) {
            Image<float> variance = frames.variance;
            comparison.expose(even.changed(fmt::format("emitter: {{power_w_sr: {}}}", power)),
                              {.variance = variance.values()}, delays_m, vignetting.values());
            return finite_mean(variance, frames.variance) + (even.has_adc() ? quantisation_dn2 : 0);
        };
        const double dark = variance_with(0), lit = variance_with(power_w_sr);
        const double ratio = (finite_mean(frames.variance, frames.variance) - dark) / (lit - dark);
        if (lit > 2 * dark && ratio > 0) {
            contrast = std::min(contrast / ratio, 1.0);
            power_w_sr *= settings.contrast / contrast;
        }
    }
    report.push_back(fmt::format("Power {:.4g} W/sr, contrast {:.3f}.", power_w_sr, contrast));
    return fmt::format("emitter: {{power_w_sr: {:.6g}}}\ncontrast: {:.5g}\n", power_w_sr, contrast);
}

}  // namespace

Calibration calibrate_flat_field(const Camera& base, const std::string& file, const Frames& frames,
                                 const WallFacts& facts) {
    if (base.spad) reject("{}: a flat field calibrates a camera of type itof", file);
    if (frames.width != facts.lens.width || frames.height != facts.lens.height) {
        reject("{}: its images are {}x{}, but the camera's lens is {}x{}", file, frames.width, frames.height,
               facts.lens.width, facts.lens.height);
    }
    if (facts.lens.pixel_count() > most_map_pixels)
        reject("{}: a camera's maps are limited to {} pixels", file, most_map_pixels);
    // The maps take the place of the base's own fall-off and patterns.
    const Camera plain = base.changed(
        "optics: {falloff_power: 0}\npattern: {delay_s: 0, smooth_delay_s: 0, gain: 0}\nmaps: {vignetting: none, "
        "delay_m: none}");
    const Camera even = plain.changed("decoder: {type: lookup}\npattern: none\ninterference: none");
    const Averages found = average(even, frames);
    const WallComparison comparison(even, facts, file, found.mean);

    Image<float> delays_m = comparison.delays_m(found.mean);
    const size_t gaps = fill_gaps(delays_m);
    if (gaps > delays_m.pixel_count() / 5)
        reject("{}: {} of its {} pixels are dark or saturated; change the exposure", file, gaps,
               delays_m.pixel_count());
    Image<float> vignetting = comparison.gains(found.mean, delays_m);
    fill_gaps(vignetting);
    const float gain = central_median(vignetting);
    for (float& value : vignetting.values()) value = std::min(value / gain, 1000.0F);

    std::vector<std::string> report{
        fmt::format("A wall at {:.4f} m in {} frames; {} pixels could not be decoded and take the median.",
                    comparison.wall().z_m, frames.count, gaps)};
    if (facts.z_m.empty())
        report.emplace_back(
            "The wall's place was fitted, so the delays hold no common offset or tilt; --wall-z-m gives them.");
    if (frames.count > 1) {
        const Image<float> fitted_m = comparison.delays_m(found.halves[0]),
                           held_out_m = comparison.delays_m(found.halves[1]);
        std::vector<float> misses_mm(fitted_m.pixel_count());
        for (size_t pixel = 0; pixel < misses_mm.size(); ++pixel)
            misses_mm[pixel] = 500 * std::abs(fitted_m[pixel] - held_out_m[pixel]);
        const double sigma_mm = 1.4826 * median_of(misses_mm);
        report.push_back(fmt::format(
            "Delays from the even frames miss the odd frames by {:.2f} mm of range; the map's own noise is {:.2f} mm.",
            sigma_mm, sigma_mm / 2));
    }
    constexpr std::string_view source = "'measured: a flat field'";
    std::string yaml = fmt::format("provenance: {{maps: {0}{1}}}\n", source,
                                   facts.albedo ? fmt::format(", emitter.power_w_sr: {}", source) : "");
    if (facts.albedo) yaml += find_power(even, comparison, found, delays_m, vignetting, gain, frames.count > 1, report);
    yaml +=
        fmt::format("maps: {{vignetting: {}, delay_m: {}}}\n", pixel_map_yaml(vignetting), pixel_map_yaml(delays_m));
    return {plain.changed(yaml), std::move(report)};
}

std::optional<Calibration> calibrate_phase_map(const Camera& base, const std::filesystem::path& path) {
    constexpr double steps_per_turn = 4096;
    require_file(path);
    std::ifstream file(path, std::ios::binary);
    const auto next = [&file] {
        const int low = file.get();
        return static_cast<int16_t>(low + 256 * file.get());
    };
    const int width = next(), height = next();
    if (width < 1 || height < 1 || file_size(path) != 4 + 2 * static_cast<size_t>(width) * height) return std::nullopt;
    if (base.spad || (base.lens && (base.lens->width != width || base.lens->height != height))) {
        reject("{}: is a phase map of {}x{} pixels, and needs a camera of type itof with a lens of that size",
               path.string(), width, height);
    }
    const double frequency_hz = base.channels[0].frequency_hz;
    Image<float> delays_m(width, height);
    for (float& delay_m : delays_m.values())
        delay_m = std::remainder(next() / steps_per_turn, 1) * speed_of_light_m_s / frequency_hz;
    return Calibration{base.changed(fmt::format("pattern: {{delay_s: 0, smooth_delay_s: 0}}\nmaps: {{delay_m: "
                                                "{}}}\nprovenance: {{maps.delay_m: 'measured: a TI phase map'}}",
                                                pixel_map_yaml(delays_m))),
                       {fmt::format("A phase map of {}x{} pixels, taken to be measured at {:g} MHz.", width, height,
                                    frequency_hz / 1e6)}};
}

}  // namespace echolux
