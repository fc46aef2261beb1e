#include "camera_models/tof/optics.h"

#include <numeric>

#include "core/parallel.h"

namespace echolux {
namespace {

/// Exponential smoothing down and then up each column, with the image mirrored at its edges to keep its energy.
void smooth_columns(std::span<float> image, size_t width, float decay) {
    const size_t height = image.size() / width;
    std::vector<float> start(width);
    float weights = 0;
    for (float y = 0, weight = 1; y < height && weight > 1e-4F; ++y, weight *= decay) {
        for (size_t x = 0; x < width; ++x) start[x] += weight * image[static_cast<size_t>(y) * width + x];
        weights += weight;
    }
    const auto follow = [&](float* row, const float* previous, float scale) {
        for (size_t x = 0; x < width; ++x) row[x] += decay * (scale * previous[x] - row[x]);
    };
    follow(image.data(), start.data(), 1 / weights);
    for (size_t y = 1; y < height; ++y) follow(&image[y * width], &image[(y - 1) * width], 1);
    for (size_t y = height - 1; y-- > 0;) follow(&image[y * width], &image[(y + 1) * width], 1);
}

void transpose(std::span<const float> from, size_t width, std::span<float> to) {
    constexpr size_t band = 16;
    const size_t height = from.size() / width;
    for (size_t top = 0; top < height; top += band) {
        for (size_t x = 0; x < width; ++x) {
            for (size_t y = top; y < std::min(top + band, height); ++y) to[x * height + y] = from[y * width + x];
        }
    }
}

/// A bell of this standard deviation, at a cost that does not depend on it.
void blur(std::span<float> image, size_t width, double sigma_px) {
    if (sigma_px < 1e-3) return;
    constexpr int passes = 2;
    const double variance = square(sigma_px) / passes;  // one pass has 2 decay / (1 - decay)^2
    const auto decay = static_cast<float>(variance / (1 + variance + std::sqrt(1 + 2 * variance)));
    const size_t height = image.size() / width;
    std::vector<float> turned(image.size());
    for (int pass = 0; pass < passes; ++pass) smooth_columns(image, width, decay);
    transpose(image, width, turned);
    for (int pass = 0; pass < passes; ++pass) smooth_columns(turned, height, decay);
    transpose(turned, height, image);
}

/// The standard deviation of each pixel's circle of confusion, which is a quarter of its diameter.
Image<float> confusion_px(const Camera& camera, const Light& light, const Lens& lens) {
    constexpr double widest_px = 64;
    auto sigma_px = Image<float>::unset(light.width, light.height);
    parallel_for(light.height, [&](size_t y) {
        for (int x = 0; x < light.width; ++x) {
            const uint32_t* first = &light.returns.first[y * light.width + x];
            const float* energy = light.returns.energy.data();
            const size_t strongest = std::max_element(energy + first[0], energy + first[1]) - energy;
            const double inverse_z =
                first[0] == first[1] ? 0 : 1 / (light.returns.range_m[strongest] * lens.ray(x, y).z);
            sigma_px.at(x, y) =
                std::min(widest_px, camera.aperture_m * lens.fx_px * std::abs(inverse_z - 1 / camera.focus_m) / 4);
        }
    });
    return sigma_px;
}

}  // namespace

bool spreads_light(const Settings& settings) { return settings.blur_px > 0 || settings.scattering > 0; }

void spread_light(const Settings& settings, std::span<const int> planes, Signal& signal) {
    parallel_for(planes.size(), [&](size_t index) {
        const std::span<float> plane = signal.plane(planes[index]);
        blur(plane, signal.width(), settings.blur_px);
        if (settings.scattering == 0) return;
        std::vector<float> veil(plane.begin(), plane.end());
        if (settings.scattering_radius_px == 0)
            std::ranges::fill(veil, std::reduce(veil.begin(), veil.end(), 0.0) / veil.size());
        blur(veil, signal.width(), settings.scattering_radius_px);
        const auto share = static_cast<float>(settings.scattering);
        for (size_t pixel = 0; pixel < plane.size(); ++pixel) plane[pixel] += share * (veil[pixel] - plane[pixel]);
    });
}

void defocus(const Camera& camera, const Light& light, const Lens& lens, Signal& signal) {
    // Each pixel's light is shared between the two nearest of a few blurs, so that its variance is kept.
    const Image<float> sigma_px = confusion_px(camera, light, lens);
    const float widest_px = std::ranges::max(sigma_px.values());
    std::vector<float> variances{-1, 0, 0.25F};
    while (variances[variances.size() - 2] < square(widest_px)) variances.push_back(4 * variances.back());
    parallel_for(signal.planes(), [&](size_t index) {
        const std::span<float> plane = signal.plane(index);
        std::vector<float> sum(plane.size()), part(plane.size());
        for (size_t level = 1; level + 1 < variances.size(); ++level) {
            const float below = variances[level - 1], here = variances[level], above = variances[level + 1];
            for (size_t pixel = 0; pixel < plane.size(); ++pixel) {
                const float variance = square(sigma_px[pixel]);
                const float share = std::min((variance - below) / (here - below), (above - variance) / (above - here));
                part[pixel] = std::max(share, 0.0F) * plane[pixel];
            }
            blur(part, signal.width(), std::sqrt(here));
            std::ranges::transform(sum, part, sum.begin(), std::plus());
        }
        std::ranges::copy(sum, plane.begin());
    });
}

}  // namespace echolux
