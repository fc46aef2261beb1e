#include <fmt/ranges.h>

#include "camera_models/calibration/lenslet_calibration.h"
#include "core/constants.h"
#include "core/error.h"
#include "core/parallel.h"

namespace echolux {
namespace {

constexpr int samples_a_side = 25, most_zones_a_side = 9, lenslets_a_zone = 7;
constexpr std::string_view source = "'measured: white images'";
constexpr double most_fitted_pixels = 4e6;

double share_of(const Image<float>& image, const auto& predicate) {
    return 1.0 * std::ranges::count_if(image.values(), predicate) / image.pixel_count();
}

Image<float> mean_above_black(const Camera& base, const SensorImages& images, std::vector<std::string>& report) {
    const Frames& frames = images.frames;
    Image<float> mean(frames.width, frames.height);
    auto frame = Image<float>::unset(frames.width, frames.height);
    const float top_dn = base.sensor && base.sensor->adc ? base.sensor->adc->high_dn : INFINITY;
    for (size_t index = 0; index < frames.count; ++index) {
        frames.read(index, frame.values());
        if (const double share = share_of(frame, [&](float value) { return value >= 0.999F * top_dn; }); share > 0.05)
            reject("{}: {:.0f}% of an image is saturated; expose it less", images.name, 100 * share);
        for (size_t pixel = 0; pixel < mean.pixel_count(); ++pixel) mean[pixel] += frame[pixel] / frames.count;
    }
    const float black_dn = base.settings.middle().offset_dn;
    if (share_of(mean, [&](float value) { return value < black_dn / 2; }) > 0.005) {
        report.push_back(
            fmt::format("The images go far below the black level of {:g}, so it was not taken off.", black_dn));
    } else {
        for (float& value : mean.values()) value -= black_dn;
    }
    return mean;
}

/// Divides each channel by its response, which it returns; the highest is 1.
std::array<float, 4> remove_colour_cast(const Mosaic& mosaic, Image<float>& white, const std::string& name) {
    std::array<double, 4> sums{};
    for (int y = 0; y < white.height() / 2 * 2; ++y) {
        for (int x = 0; x < white.width() / 2 * 2; ++x) sums[mosaic.channel(x, y)] += white.at(x, y);
    }
    const auto [lowest, highest] = std::ranges::minmax(sums);
    if (!(lowest > 0.01 * highest && highest > 0)) reject("{}: is black in at least one channel", name);
    if (!mosaic.is_bayer) return {1, 1, 1, 1};
    std::array<float, 4> response{};
    for (int channel = 0; channel < 4; ++channel) response[channel] = sums[channel] / highest;
    for (int y = 0; y < white.height(); ++y) {
        for (int x = 0; x < white.width(); ++x) white.at(x, y) /= response[mosaic.channel(x, y)];
    }
    return response;
}

/// Fits the maps by least squares: each round spreads what they miss back over the samples that it came from.
class MapFit {
public:
    MapFit(const Lattice& lattice, const Image<float>& white) : lattice_(lattice), white_(white) {
        const auto zones = [&](int side_px) {
            return std::clamp<int>(side_px / lattice.pitch_px() / lenslets_a_zone, 1, most_zones_a_side);
        };
        maps_ = {zones(white.width()), zones(white.height())};
        maps_.gain = {samples_a_side, samples_a_side, maps_.zones_x * maps_.zones_y};
        // At random, since every nth lenslet could lie at the same fraction of a pixel.
        Random random{RandomKey(0)};
        for (const Point centre : lattice.centres()) {
            if (random.uniform() * white.pixel_count() > most_fitted_pixels) continue;
            (is_held_out(fitted_.size() + held_out_.size()) ? held_out_ : fitted_).push_back(centre);
        }
        const Image<float> weights = spread([](float /*measured*/, float /*fitted*/) { return 1.0F; });
        for (int round = 0; round < 8; ++round) {
            const Image<float> misses = spread(std::minus());
            for (size_t index = 0; index < weights.values().size(); ++index) {
                if (weights[index] > least_weight) maps_.gain[index] += misses[index] / weights[index];
            }
            if (round == 0) fill_unseen(weights);
        }
        for (float& gain : maps_.gain.values()) gain = std::max(gain, 0.0F);
    }

    const Vignetting& maps() const { return maps_; }

    /// The rms error under lenslets that were left out, over the mean brightness there.
    double held_out_error() const {
        double count = 0, sum = 0, squares = 0;
        for (const Point centre : held_out_) {
            each_pixel(centre, [&](float measured, float fitted, const auto& /*zones*/, const auto& /*samples*/) {
                ++count, sum += measured, squares += square(measured - fitted);
            });
        }
        return std::sqrt(squares * count) / sum;
    }

private:
    static constexpr float least_weight = 0.05F;

    void each_pixel(Point centre, const auto& visit) const {
        const Vignetting::Corners zones = maps_.zones_at(lattice_, centre);
        const Point low = centre - lattice_.reach_px(), high = centre + lattice_.reach_px();
        const std::array<Point, 3> sides = lattice_.sides();
        for (int y = std::max(std::ceil(low.y), 0.0); y <= high.y && y < white_.height(); ++y) {
            for (int x = std::max(std::ceil(low.x), 0.0); x <= high.x && x < white_.width(); ++x) {
                const Point offset{x - centre.x, y - centre.y};
                if (std::ranges::any_of(sides, [&](Point side) { return std::abs(dot(side, offset)) > 0.5; })) continue;
                const Vignetting::Corners samples = maps_.samples_at(lattice_, offset);
                float fitted = 0;
                each_corner(zones, samples, [&](size_t index, float weight) { fitted += weight * maps_.gain[index]; });
                visit(white_.at(x, y), fitted, zones, samples);
            }
        }
    }

    static void each_corner(const Vignetting::Corners& zones, const Vignetting::Corners& samples, const auto& visit) {
        for (int zone = 0; zone < 4; ++zone) {
            for (int sample = 0; sample < 4; ++sample) {
                visit(zones.indices[zone] * square(samples_a_side) + samples.indices[sample],
                      zones.weights[zone] * samples.weights[sample]);
            }
        }
    }

    /// For each sample, the weighted sum of a value of the pixels that it has a part in.
    Image<float> spread(const auto& value_of) const {
        std::vector<Image<float>> parts(8, {samples_a_side, samples_a_side, maps_.gain.planes()});
        parallel_for(parts.size(), [&](size_t part) {
            const size_t count = fitted_.size();
            for (size_t item = count * part / parts.size(); item < count * (part + 1) / parts.size(); ++item) {
                each_pixel(fitted_[item], [&](float measured, float fitted, const auto& zones, const auto& samples) {
                    const float value = value_of(measured, fitted);
                    each_corner(zones, samples,
                                [&](size_t index, float weight) { parts[part][index] += weight * value; });
                });
            }
        });
        for (const Image<float>& part : std::span(parts).subspan(1))
            std::ranges::transform(parts[0].values(), part.values(), parts[0].row(0), std::plus());
        return parts[0];
    }

    /// Samples that no pixel lies near take the mean of their neighbours, from the known ones outwards. Under a grid
    /// of whole pitch that is most of them.
    void fill_unseen(Image<float> weights) {
        for (int round = 0; round < samples_a_side / 2; ++round) {
            const Image<float> known = weights;
            for (int index = 0; index < weights.values().size(); ++index) {
                if (known[index] > least_weight) continue;
                const int x = index % samples_a_side, y = index / samples_a_side % samples_a_side;
                const std::pair<bool, int> steps[] = {{x > 0, -1},
                                                      {x + 1 < samples_a_side, 1},
                                                      {y > 0, -samples_a_side},
                                                      {y + 1 < samples_a_side, samples_a_side}};
                float sum = 0;
                weights[index] = 0;
                for (const auto& [exists, step] : steps) {
                    if (exists && known[index + step] > least_weight) sum += maps_.gain[index + step], ++weights[index];
                }
                if (weights[index] > 0) maps_.gain[index] = sum / weights[index];
            }
        }
    }

    const Lattice& lattice_;
    const Image<float>& white_;
    std::vector<Point> fitted_, held_out_;
    Vignetting maps_;
};

WhiteCalibration::Detail detail_at(const Lattice& lattice, const Image<float>& white, double place) {
    const int side = std::min<int>(5 * lattice.pitch_px(), std::min(white.width(), white.height()));
    const int left = place * (white.width() - side), top = place * (white.height() - side);
    WhiteCalibration::Detail detail{{side, side}};
    for (int y = 0; y < side; ++y) std::copy_n(&white.at(left, top + y), side, detail.white.row(y));
    for (const Point centre : lattice.centres_between(Point(left, top), Point(left + side - 1, top + side - 1)))
        detail.centres_px.push_back(Vec2(centre.x - left, centre.y - top));
    return detail;
}

Image<float> lay_out(const Vignetting& maps) {
    constexpr int side = samples_a_side;
    Image<float> sheet(side * maps.zones_x, side * maps.zones_y);
    for (int y = 0; y < sheet.height(); ++y) {
        for (int x = 0; x < sheet.width(); ++x)
            sheet.at(x, y) = maps.gain.at(x % side, y % side, y / side * maps.zones_x + x / side);
    }
    return sheet;
}

}  // namespace

WhiteCalibration calibrate_white(const Camera& base, const SensorImages& images) {
    const Mosaic mosaic = stage_of(base).mosaic;
    std::vector<std::string> report;
    Image<float> white = mean_above_black(base, images, report);
    const std::array<float, 4> response = remove_colour_cast(mosaic, white, images.name);
    const LensletArray array = fit_lenslet_array(white, images.name);
    const int view_width = std::lround(white.width() / array.pitch_px),
              view_height = std::lround(white.height() / array.pitch_px);
    const Lattice lattice(array, view_width, view_height);
    const MapFit fit(lattice, white);
    const double error = fit.held_out_error();
    if (!(error < 0.3)) {
        reject("{}: its micro-images differ by {:.0f}%; it must show an even white field, well exposed", images.name,
               100 * error);
    }
    // White is what the middle of the micro-images receives in the middle of the sensor.
    Vignetting maps = fit.maps();
    const auto [zones, shares] = maps.zones_at(lattice, Point(white.width() - 1, white.height() - 1) * 0.5);
    float white_dn = 0;
    for (int corner = 0; corner < 4; ++corner)
        white_dn += shares[corner] * maps.gain.at(samples_a_side / 2, samples_a_side / 2, zones[corner]);
    for (const std::span<float> values : {maps.gain.values(), white.values()}) {
        for (float& value : values) value /= white_dn;
    }

    const std::string colours = fmt::format("{:.4f}", fmt::join(response, ", "));
    const Camera camera = base.changed(
        fmt::format("lenslets: {0}\nvignetting: {1}\n{2}provenance: {{lenslets: {3}, vignetting: {3}{4}}}",
                    array.to_yaml(), maps.to_yaml(), mosaic.is_bayer ? "bayer: {response: [" + colours + "]}\n" : "",
                    source, mosaic.is_bayer ? fmt::format(", bayer.response: {}", source) : ""));
    report.push_back(
        fmt::format("A {} grid with a pitch of {:.4f} px, a row scale of {:.5f} and a rotation of {:.5f} rad.",
                    array.hexagonal ? "hexagonal" : "square", array.pitch_px, array.row_scale, array.rotation_rad));
    report.push_back(fmt::format("Vignetting in {}x{} zones; held-out lenslets miss by {:.1f}% rms, with their noise.",
                                 maps.zones_x, maps.zones_y, 100 * error));
    if (mosaic.is_bayer) report.push_back("R, G1, G2 and B respond as " + colours + ".");
    if (std::abs(response[1] - response[2]) > std::max(0.05F, 2 * std::abs(response[0] - response[3])))
        report.emplace_back("The greens differ more than red and blue do, so the base's bayer.pattern seems wrong.");
    if (base.lens && (std::abs(base.lens->width - view_width) > 1 || std::abs(base.lens->height - view_height) > 1)) {
        report.push_back(fmt::format("Views of {}x{} fill these images; the maps are stretched over the base's {}x{}.",
                                     view_width, view_height, base.lens->width, base.lens->height));
    }
    return {{camera, report}, detail_at(lattice, white, 0.5), detail_at(lattice, white, 0), lay_out(maps)};
}

}  // namespace echolux
