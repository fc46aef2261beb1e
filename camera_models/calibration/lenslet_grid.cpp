// A grid of micro-images is a sum of plane waves. The frequencies of the strongest give its pitch and rotation, and
// their phases its offset. Every pixel takes part, and no micro-image has to be found.
#include "camera_models/calibration/lenslet_calibration.h"
#include "camera_models/numerics.h"
#include "core/constants.h"
#include "core/error.h"
#include "core/parallel.h"

namespace echolux {
namespace {

constexpr int first_side_px = 256;

Point turned(Point vector, double angle_rad) {
    const Complex result = Complex(vector.x, vector.y) * std::polar(1.0, angle_rad);
    return {result.real(), result.imag()};
}

double length(Point vector) { return std::sqrt(dot(vector, vector)); }

/// The middle of the image under a Hann window, less its mean and over it. Places count from the image's middle.
class Sample {
public:
    Sample(const Image<float>& white, int width, int height)
        : values_(std::min(width, white.width()), std::min(height, white.height())) {
        const int left = (white.width() - values_.width()) / 2, top = (white.height() - values_.height()) / 2;
        first_ = {left - (white.width() - 1) / 2.0, top - (white.height() - 1) / 2.0};
        const std::vector<double> along = hann(values_.width()), down = hann(values_.height());
        // The cube leans on each micro-image's bright middle, which a cat's eye does not displace.
        const auto cube = [&](int x, int y) {
            return square<double>(white.at(left + x, top + y)) * white.at(left + x, top + y);
        };
        double mean = 0;
        for (int y = 0; y < values_.height(); ++y) {
            for (int x = 0; x < values_.width(); ++x) mean += along[x] * down[y] * cube(x, y);
        }
        for (int y = 0; y < values_.height(); ++y) {
            for (int x = 0; x < values_.width(); ++x) values_.at(x, y) = along[x] * down[y] * (cube(x, y) / mean - 1);
        }
    }

    /// In cycles a pixel, to the nearest whole cycle across the sample, among those that lenslets could cause.
    Point strongest_frequency() const {
        const int width = values_.width(), height = values_.height();
        std::vector<std::vector<Complex>> rows(height);
        for (int y = 0; y < height; ++y)
            rows[y] = fourier_coefficients(std::vector<double>(values_.row(y), values_.row(y + 1)));
        const double lowest = std::max(1 / (1.05 * LensletArray::pitches_px.high), 3.0 / std::min(width, height));
        const double highest = 1.2 / LensletArray::pitches_px.low;
        std::pair<double, Point> best;
        std::vector<double> real(height), imaginary(height);
        for (int u = 0; u <= width / 2; ++u) {
            for (int y = 0; y < height; ++y) real[y] = rows[y][u].real(), imaginary[y] = rows[y][u].imag();
            const std::vector<Complex> of_real = fourier_coefficients(real),
                                       of_imaginary = fourier_coefficients(imaginary);
            for (int v = 0; v < height; ++v) {
                const Point frequency{1.0 * u / width, std::remainder(1.0 * v / height, 1)};
                const double power = std::norm(of_real[v] + Complex(0, 1) * of_imaginary[v]);
                if (power > best.first && length(frequency) >= lowest && length(frequency) <= highest)
                    best = {power, frequency};
            }
        }
        return best.second;
    }

    struct Wave {
        Point frequency;
        Complex amplitude;
    };

    /// The peak of the spectrum nearest to `frequency`. A wave that is a little off gains phase across the sample.
    Wave refine(Point frequency) const {
        constexpr double hann_variance = 1.0 / 12 - 1 / (2 * pi * pi);
        const Point middle = first_ + Point{values_.width() - 1.0, values_.height() - 1.0} * 0.5;
        for (int step = 0;; ++step) {
            const auto [sum, by_x, by_y] = moments(frequency);
            if (step == 3 || !(std::abs(sum) > 0)) return {frequency, sum};
            const auto miss = [&, total = sum](Complex moment, double middle_px, double side_px) {
                const double cycles = (moment / total - middle_px).imag() / (two_pi * hann_variance * side_px);
                return std::clamp(cycles, -0.7, 0.7) / side_px;
            };
            frequency =
                frequency + Point{miss(by_x, middle.x, values_.width()), miss(by_y, middle.y, values_.height())};
        }
    }

    /// What a wave's amplitude would be if the sample were only noise.
    double noise() const {
        double power = 0;
        for (const double value : values_.values()) power += value * value;
        return std::sqrt(power);
    }

private:
    static std::vector<double> hann(int count) {
        std::vector<double> weights(count);
        for (int index = 0; index < count; ++index)
            weights[index] = 2 * square(std::sin(pi * (index + 0.5) / count)) / count;
        return weights;
    }

    /// The sum of the sample times the wave, then with each term times its x, and times its y.
    std::array<Complex, 3> moments(Point frequency) const {
        std::vector<Complex> along(values_.width());
        for (int x = 0; x < values_.width(); ++x) along[x] = std::polar(1.0, -two_pi * frequency.x * (first_.x + x));
        std::array<Complex, 3> sums;
        for (int y = 0; y < values_.height(); ++y) {
            Complex row, by_x;
            for (int x = 0; x < values_.width(); ++x) {
                const Complex term = along[x] * static_cast<double>(values_.at(x, y));
                row += term;
                by_x += term * (first_.x + x);
            }
            const Complex down = std::polar(1.0, -two_pi * frequency.y * (first_.y + y));
            sums = {sums[0] + row * down, sums[1] + by_x * down, sums[2] + row * down * (first_.y + y)};
        }
        return sums;
    }

    Image<float> values_;
    Point first_;
};

/// First the wave whose crests are the rows, then one or two more, each turned further towards x.
std::vector<Sample::Wave> find_waves(const Sample& sample, const std::string& name) {
    const Sample::Wave strongest = sample.refine(sample.strongest_frequency());
    const auto strength = [&](double angle_rad) {
        return std::abs(sample.refine(turned(strongest.frequency, angle_rad)).amplitude);
    };
    const int count = std::min(strength(pi / 3), strength(-pi / 3)) > strength(pi / 2) ? 3 : 2;
    const double between_rad = pi / count;
    const double from_y_rad = std::atan2(strongest.frequency.y, strongest.frequency.x) - pi / 2;
    const Point rows = turned(strongest.frequency, std::remainder(from_y_rad, between_rad) - from_y_rad);
    std::vector<Sample::Wave> waves;
    for (int index = 0; index < count; ++index) {
        waves.push_back(sample.refine(turned(rows, -index * between_rad)));
        const double least = std::max({0.3 * std::abs(strongest.amplitude), 5 * sample.noise(), 0.01});
        if (!(std::abs(waves.back().amplitude) > least))
            reject("{}: shows no square or hexagonal grid of micro-images, 3 to 40 pixels apart", name);
    }
    return waves;
}

LensletArray array_of(std::span<const Sample::Wave> waves) {
    const bool hexagonal = waves.size() == 3;
    const auto turns = [&](int index) { return -std::arg(waves[index].amplitude) / two_pi; };
    // A hexagonal grid's second wave is the sum of the other two, so a third of any misfit is taken from each.
    const double misfit = hexagonal ? std::remainder(turns(1) - turns(0) - turns(2), 1) / 3 : 0;
    const Point down =
        hexagonal ? (waves[0].frequency * 2 + waves[1].frequency - waves[2].frequency) * (1.0 / 3) : waves[0].frequency;
    const Point along = hexagonal ? (waves[1].frequency + waves[2].frequency) * 0.5 : waves[1].frequency;
    const double rows = turns(0) + misfit, columns = turns(1) - misfit - (hexagonal ? rows / 2 : 0);
    const double rotation_rad = (std::atan2(along.y, along.x) + std::atan2(-down.x, down.y)) / 2;
    return {.hexagonal = hexagonal,
            .pitch_px = 1 / length(along),
            .rotation_rad = std::clamp(rotation_rad, -0.785, 0.785),
            .row_scale = length(along) / length(down) / (hexagonal ? std::numbers::sqrt3 / 2 : 1),
            .offset_px = turned({columns / length(along), rows / length(down)}, rotation_rad)};
}

}  // namespace

LensletArray fit_lenslet_array(const Image<float>& white, const std::string& name) {
    std::vector<Sample::Wave> waves = find_waves(Sample(white, first_side_px, first_side_px), name);
    // Only the middle third of the sensor counts: farther out, cat's eyes move the light off the true centres.
    const int least_px = std::max<int>(first_side_px, 16 / length(waves[0].frequency));
    const int width = std::max(white.width() / 3, least_px), height = std::max(white.height() / 3, least_px);
    for (int side = first_side_px; side < std::max(width, height);) {
        side *= 4;
        const Sample sample(white, std::min(side, width), std::min(side, height));
        parallel_for(waves.size(), [&](size_t index) { waves[index] = sample.refine(waves[index].frequency); });
    }
    LensletArray array = array_of(waves);
    array.sensor_px = {white.width(), white.height()};
    if (array.pitch_px < LensletArray::pitches_px.low || array.pitch_px > LensletArray::pitches_px.high ||
        std::abs(array.row_scale - 1) > 0.1) {
        reject("{}: its pattern, with a pitch of {:.3g} px and a row scale of {:.3g}, is no grid of lenslets", name,
               array.pitch_px, array.row_scale);
    }
    return array;
}

}  // namespace echolux
