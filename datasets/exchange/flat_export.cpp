// The folder layout of the FLAT dataset (Guo et al., ECCV 2018): headerless little-endian arrays named by an id.
#include "camera_models/decoders/decoder.h"
#include "core/error.h"
#include "core/output_file.h"
#include "datasets/exchange/bytes.h"
#include "datasets/exchange/export_formats.h"
#include "datasets/folders.h"

namespace echolux {
namespace {

constexpr int width = 512, height = 424, channels = 9, truth_factor = 4;

/// FLAT's files keep the sign that the device's readout gives each row.
int row_sign(int y) { return (y % 2 == 0) == (y < height / 2) ? 1 : -1; }

/// As [row][column][channel], truncated. FLAT writes 0 for a saturated value.
std::vector<int32_t> interleaved(const Image<float>& raw, const std::optional<Adc>& clipped_by) {
    std::vector<int32_t> values;
    values.reserve(raw.values().size());
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            for (int channel = 0; channel < channels; ++channel) {
                float value = std::clamp(raw.at(x, y, channel), -1e9F, 1e9F);
                if (clipped_by)
                    value = value == clipped_by->saturated_dn
                                ? 0
                                : std::clamp(value, clipped_by->low_dn, clipped_by->high_dn);
                values.push_back(row_sign(y) * static_cast<int32_t>(value));
            }
        }
    }
    return values;
}

/// Each pixel is repeated, so that shrinking it again gives our label back and mixes no surfaces.
Image<float> enlarged(const Image<float>& range_m) {
    auto large = Image<float>::unset(width * truth_factor, height * truth_factor);
    for (int y = 0; y < large.height(); ++y) {
        for (int x = 0; x < large.width(); ++x) large.at(x, y) = range_m.at(x / truth_factor, y / truth_factor);
    }
    return large;
}

/// Has a surface; decodes well without multipath or noise; then the errors that noise and multipath each cause.
Image<std::array<float, 4>> masks(const DatasetReader& dataset, size_t sample, const Camera& camera) {
    const Decoder decoder(camera, dataset.lens(sample), dataset.emitter(sample));
    const auto decode = [&](const std::string& field) {
        const Image<float> raw = dataset.image(field, sample);
        auto z_m = Image<float>::unset(width, height);
        decoder.decode({.values = raw.values()}, z_m.values());
        return z_m;
    };
    const Image<float> true_m = dataset.image("z_m", sample), ideal_m = decode("raw_direct");
    const Image<float> noisy_m = decode("raw_direct_noisy"), reflected_m = decode("raw_clean");
    Image<std::array<float, 4>> planes(width, height);
    for (size_t pixel = 0; pixel < planes.pixel_count(); ++pixel) {
        const float has_surface = true_m[pixel] > 0 ? 1 : 0,
                    decodes = std::abs(ideal_m[pixel] - true_m[pixel]) <= 0.05F ? 1 : 0;
        const float valid = has_surface * decodes;
        planes[pixel] = {has_surface, decodes, (ideal_m[pixel] - noisy_m[pixel]) * valid,
                         (ideal_m[pixel] - reflected_m[pixel]) * valid};
    }
    return planes;
}

}  // namespace

void export_flat(const ExportRequest& request) {
    const DatasetReader dataset(request.input);
    require_fields(dataset, {"raw", "raw_clean", "raw_direct", "raw_direct_noisy", "range_m", "z_m"});
    const Camera camera = dataset.camera();
    if (dataset.file().shape("raw") != Shape{dataset.size(), channels, height, width} || !camera.sensor ||
        !camera.sensor->adc) {
        dataset.file().fail("FLAT's layout needs nine channels of 512 x 424 counts, as the camera kinect2 gives");
    }
    const std::optional<Adc> adc = camera.sensor->adc;
    const std::filesystem::path root = request.output / "kinect";
    for (const char* folder : {"full", "reflection", "noise", "ideal", "gt", "msk", "list"}) make_folder(root / folder);

    // Ids depend on what a sample shows, so that many dataset files can be exported into one folder.
    std::vector<std::string> ids(dataset.size());
    for_each_sample(request, dataset, [&](size_t sample) {
        const Array raw = dataset.read("raw", sample);
        const std::string id =
            fmt::format("{:016}", RandomKey(sample).with(bytes_of(raw.bytes())).bits() % 10'000'000'000'000'000);
        for (const auto& [folder, field] : {std::pair{"full", "raw"},
                                            {"reflection", "raw_clean"},
                                            {"noise", "raw_direct_noisy"},
                                            {"ideal", "raw_direct"}}) {
            const bool is_clipped = folder != std::string_view("ideal");
            const std::vector<int32_t> values =
                interleaved(dataset.image(field, sample), is_clipped ? adc : std::nullopt);
            OutputFile(root / folder / id).write(bytes_of(std::span(values)));
        }
        OutputFile(root / "gt" / id).write(bytes_of(enlarged(dataset.image("range_m", sample)).values()));
        OutputFile(root / "msk" / id).write(bytes_of(masks(dataset, sample, camera).values()));
        ids[sample] = id + "\n";
    });
    OutputFile(root / "list" / (request.input.stem().string() + ".txt"))
        .write(std::accumulate(ids.begin(), ids.end(), std::string()));
}

}  // namespace echolux
