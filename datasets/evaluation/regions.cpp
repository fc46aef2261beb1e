#include "datasets/evaluation/regions.h"

#include "camera_models/numerics.h"
#include "datasets/image_of.h"
#include "datasets/labels/masks.h"

namespace echolux {
namespace {

/// The tenth of each frame's surfaces with the least amplitude.
Image<uint8_t> dark(const Evidence& sample) {
    const Image<float> amplitudes = amplitude(sample.raw_clean.values(), sample.lens.width, sample.lens.height);
    std::vector<float> on_surfaces;
    for (size_t pixel = 0; pixel < amplitudes.pixel_count(); ++pixel) {
        if (sample.z_m[pixel] > 0) on_surfaces.push_back(amplitudes[pixel]);
    }
    const double limit = quantile(std::move(on_surfaces), 0.1);
    return image_of(sample.z_m, [&](size_t pixel) -> uint8_t { return amplitudes[pixel] <= limit; });
}

}  // namespace

std::span<const Region> regions() {
    static const Region table[] = {
        {"all", {}, [](const Evidence& sample) { return image_of(sample.z_m, [](size_t) { return uint8_t{1}; }); }},
        {"edges", {}, [](const Evidence& sample) { return edge_mask(sample.z_m.values(), sample.lens); }},
        {"multipath",
         {"raw_clean", "raw_direct"},
         [](const Evidence& sample) {
             return multipath_mask(sample.raw_clean.values(), sample.raw_direct.values(), sample.lens);
         }},
        {"dark", {"raw_clean"}, dark},
        {"moving",
         {"moving"},
         [](const Evidence& sample) {
             return image_of(sample.z_m, [&](size_t pixel) -> uint8_t { return sample.moving[pixel] != 0; });
         }},
    };
    return table;
}

Evidence read_evidence(const DatasetReader& dataset, size_t sample) {
    const auto read = [&](const std::string& field) {
        return dataset.has(field) ? dataset.image(field, sample) : Image<float>();
    };
    return {dataset.lens(sample), read("z_m"), read("raw_clean"), read("raw_direct"), read("moving")};
}

}  // namespace echolux
