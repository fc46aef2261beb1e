#include "camera_models/disparity/disparity.h"
#include "camera_models/lenslet/lenslet_imager.h"
#include "core/colour.h"
#include "core/error.h"
#include "datasets/dataset_writer.h"
#include "datasets/decode.h"
#include "datasets/exchange/view_folder.h"
#include "datasets/file_kinds.h"
#include "datasets/samples/fields.h"
#include "datasets/samples/record_fields.h"
#include "datasets/stored_light_field.h"

namespace echolux {
namespace {

void write_sample(DatasetWriter& writer, size_t index, Image<float> disparity_px, const ViewGrid& grid,
                  const std::optional<Lens>& lens) {
    FieldList fields{&find_field("decoded_disparity_px"), &find_field("view_grid")};
    Sample sample{Array::of_image(std::move(disparity_px)), Array(grid.to_numbers(), {4})};
    if (lens) {
        fields.push_back(&find_field("lens"));
        sample.push_back(to_array(*lens));
    }
    writer.write(index, fields, sample);
}

void decode_folder(const std::filesystem::path& input, const Camera& camera, OutputFile& output,
                   const ProgressListener& listener) {
    const ViewFolder folder = read_view_folder(input);
    MatchingOptions options = camera.light_field ? camera.light_field->decoder : MatchingOptions();
    if (!options.range) options.range = folder.range;
    DatasetWriter writer(output, camera, 1);
    write_sample(writer, 0, estimate_disparity(folder.views, options, listener), folder.views.grid, folder.lens);
    writer.commit();
}

/// The black and the white level are the camera's, or those drawn for the sample where the recorded camera has ranges.
Settings levels_of(const DatasetReader& dataset, size_t sample, const Camera& camera,
                   std::span<const std::string> drawn_names) {
    Settings settings = camera.settings.middle();
    for (const auto& [name, value] :
         {std::pair{"sensor.offset_dn", &settings.offset_dn}, {"sensor.white_dn", &settings.white_dn}}) {
        const auto found = std::ranges::find(drawn_names, name);
        if (found == drawn_names.end()) continue;
        std::vector<double> drawn(drawn_names.size());
        dataset.file().read<double>("drawn_camera_settings", drawn, sample);
        *value = drawn[found - drawn_names.begin()];
    }
    return settings;
}

Views views_from_raw(const DatasetReader& dataset, size_t sample, const LensletImager& imager, const Settings& levels) {
    const Image<float> raw = dataset.image("lenslet_raw", sample);
    const Image<float> white = dataset.has("white") ? dataset.image("white", sample) : Image<float>();
    if (raw.width() != imager.width() || raw.values().size() != imager.pixel_count() ||
        (!white.empty() && white.values().size() != imager.pixel_count())) {
        dataset.file().fail(
            fmt::format("its lenslet images are not of the camera's size, {}x{}", imager.width(), imager.height()));
    }
    Views views = imager.decode({.values = raw.values()}, levels, white.values());
    for (Vec3& rgb : views.rgb.values()) rgb = at_most_one(rgb);
    return views;
}

void decode_dataset(const DatasetReader& dataset, const std::optional<Camera>& given, OutputFile& output,
                    const ProgressListener& listener) {
    const bool from_raw = !dataset.has("views") && dataset.has("lenslet_raw");
    if (!from_raw && !dataset.has("views") && !dataset.has("views_clean"))
        dataset.file().fail("has neither views nor lenslet_raw to decode");
    const Camera recorded = dataset.camera();
    const Camera& camera = given ? *given : recorded;
    if (!camera.light_field || (from_raw && !camera.light_field->lenslets))
        dataset.file().fail("needs a camera with lenslets");
    const MatchingOptions& options = camera.light_field->decoder;
    std::optional<LensletImager> imager;
    DatasetWriter writer(output, camera, dataset.size());
    Progress progress(listener, "decoding", dataset.size());
    for (size_t sample = 0; sample < dataset.size(); ++sample, progress.advance()) {
        const ViewGrid grid = stored_grid(dataset, sample);
        const Lens lens = dataset.lens(sample);
        if (!from_raw) {
            write_sample(writer, sample, estimate_disparity(StoredViews(dataset, sample).views(), options), grid, lens);
            continue;
        }
        if (!imager) imager.emplace(camera, grid, lens.width, lens.height);
        Views views = views_from_raw(dataset, sample, *imager,
                                     levels_of(dataset, sample, camera, recorded.settings.drawn_names()));
        views.grid.focus_m = grid.focus_m;
        write_sample(writer, sample, estimate_disparity(views, options), grid, lens);
    }
    writer.commit();
}

}  // namespace

bool holds_light_fields(const std::filesystem::path& input) {
    std::error_code absent;
    return is_directory(input, absent) || (format_of(input) == dataset_format && DatasetReader(input).has("view_grid"));
}

void decode_light_fields(const std::filesystem::path& input, const std::optional<Camera>& camera, OutputFile& output,
                         const ProgressListener& listener) {
    if (camera && !camera->light_field)
        reject("{}: holds views, which a time-of-flight camera cannot decode", input.string());
    if (is_directory(input)) return decode_folder(input, camera.value_or(Camera()), output, listener);
    decode_dataset(DatasetReader(input), camera, output, listener);
}

}  // namespace echolux
