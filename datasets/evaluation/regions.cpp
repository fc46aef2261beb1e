#include "datasets/evaluation/regions.h"

#include "camera_models/numerics.h"
#include "core/constants.h"

namespace echolux {
namespace {

template <typename Test>
Image<uint8_t> pixels_where(const Evidence& sample, Test test) {
    Image<uint8_t> mask(sample.z_m.width(), sample.z_m.height());
    for (size_t pixel = 0; pixel < mask.pixel_count(); ++pixel) mask[pixel] = test(pixel);
    return mask;
}

/// The variance across a pixel's channels, which leaves out what they share: ambient light and offsets.
template <typename Channel>
float modulation(int channels, Channel value) {
    double sum = 0, squares = 0;
    for (int k = 0; k < channels; ++k) sum += value(k), squares += square<double>(value(k));
    return (squares - sum * sum / channels) / channels;
}

/// On a plane 1 / z is linear across the image, however steep the plane is. A jump of 2% in it marks an edge.
Image<uint8_t> edges(const Evidence& sample) {
    const Image<float>& z_m = sample.z_m;
    const auto jumps = [&](size_t pixel, size_t step) {
        const float before = z_m[pixel - step], after = z_m[pixel + step];
        return before == 0 || after == 0 || std::abs(z_m[pixel] / before + z_m[pixel] / after - 2) > 0.02F;
    };
    return pixels_where(sample, [&](size_t pixel) {
        const auto [y, x] = std::div(static_cast<int>(pixel), z_m.width());
        return (x > 0 && x + 1 < z_m.width() && jumps(pixel, 1)) ||
               (y > 0 && y + 1 < z_m.height() && jumps(pixel, z_m.width()));
    });
}

/// Indirect light changes the raw values by over a quarter of the direct light's amplitude.
Image<uint8_t> multipath(const Evidence& sample) {
    const int channels = sample.raw_clean.planes();
    return pixels_where(sample, [&](size_t pixel) {
        const auto direct = [&](int k) { return sample.raw_direct.plane(k)[pixel]; };
        const auto indirect = [&](int k) { return sample.raw_clean.plane(k)[pixel] - direct(k); };
        return modulation(channels, indirect) > modulation(channels, direct) / 16;
    });
}

/// The tenth of each frame's surfaces with the least amplitude.
Image<uint8_t> dark(const Evidence& sample) {
    std::vector<float> powers(sample.z_m.pixel_count()), on_surfaces;
    for (size_t pixel = 0; pixel < powers.size(); ++pixel) {
        powers[pixel] = modulation(sample.raw_clean.planes(), [&](int k) { return sample.raw_clean.plane(k)[pixel]; });
        if (sample.z_m[pixel] > 0) on_surfaces.push_back(powers[pixel]);
    }
    const double limit = quantile(std::move(on_surfaces), 0.1);
    return pixels_where(sample, [&](size_t pixel) { return powers[pixel] <= limit; });
}

}  // namespace

std::span<const Region> regions() {
    static const Region table[] = {
        {"all", {}, [](const Evidence& sample) { return pixels_where(sample, [](size_t) { return true; }); }},
        {"edges", {}, edges},
        {"multipath", {"raw_clean", "raw_direct"}, multipath},
        {"dark", {"raw_clean"}, dark},
        {"moving",
         {"moving"},
         [](const Evidence& sample) {
             return pixels_where(sample, [&](size_t pixel) { return sample.moving[pixel] != 0; });
         }},
    };
    return table;
}

Evidence read_evidence(const DatasetReader& dataset, size_t sample) {
    const auto read = [&](const std::string& field) {
        return dataset.has(field) ? dataset.image(field, sample) : Image<float>();
    };
    return {dataset.image("z_m", sample), read("raw_clean"), read("raw_direct"), read("moving")};
}

}  // namespace echolux
