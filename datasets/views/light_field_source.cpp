#include "datasets/views/light_field_source.h"

#include "camera_models/lenslet/light_field_camera.h"
#include "core/error.h"
#include "core/transient_file.h"
#include "datasets/exchange/view_folder.h"

namespace echolux {
namespace {

/// Pictures that come with no lens still need one for `intrinsics`.
constexpr double assumed_fov_deg = 40;

std::string in_words(const Lens& lens, const ViewGrid& grid) {
    return fmt::format("{}x{} views of {}x{} px at a focal length of {:g} px, {:g} m apart and focused at {:g} m",
                       grid.rows, grid.columns, lens.width, lens.height, lens.fx_px, grid.baseline_m, grid.focus_m);
}

/// A truth that is not finite marks a pixel without one.
void label_by_disparity(LightField& field) {
    const Lens& lens = field.lens;
    Labels& labels = field.labels = Labels::of_size(lens.width, lens.height);
    for (size_t pixel = 0; pixel < field.given_disparity_px.pixel_count(); ++pixel) {
        if (!std::isfinite(field.given_disparity_px[pixel])) {
            field.given_disparity_px[pixel] = 0;
            continue;
        }
        labels.object[pixel] = 1;
        const size_t row = pixel / lens.width;
        const double z_m = field.views.grid.z_m(field.given_disparity_px[pixel], lens.fx_px);
        if (field.views.grid.baseline_m > 0 && z_m > 0 && std::isfinite(z_m))
            labels.range_m[pixel] = z_m / lens.ray(pixel % lens.width, row).z;
    }
}

Transient load_view_folder(const std::filesystem::path& folder) {
    ViewFolder read = read_view_folder(folder);
    const Lens lens =
        read.lens.value_or(Lens::from_fov(read.views.rgb.width(), read.views.rgb.height(), assumed_fov_deg));
    LightField field{.lens = lens, .views = std::move(read.views), .given_disparity_px = std::move(read.disparity_px)};
    label_by_disparity(field);
    Transient transient{.lens = lens,
                        .world_from_camera = read.world_from_camera.value_or(Transform{}),
                        .emitters = {Emitter{}},
                        .scene_id = canonical(folder).filename().string(),
                        .objects = {ObjectLabel{}},
                        .report = {.has_impulse_response = false},
                        .labels = field.labels,
                        .light = Light::none(lens.width, lens.height)};
    transient.light_fields.push_back(std::move(field));
    return transient;
}

}  // namespace

Transient load_source(const std::filesystem::path& path) {
    std::error_code absent;
    return is_directory(path, absent) ? load_view_folder(path) : load_transient(path);
}

const LightField& light_field_for(const Transient& transient, const Camera& camera) {
    const ViewGrid& wanted = camera.light_field->grid;
    for (const LightField& field : transient.light_fields) {
        const ViewGrid& grid = field.views.grid;
        const bool is_same_rig = camera.lens.value_or(field.lens) == field.lens &&
                                 grid.baseline_m == wanted.baseline_m && grid.focus_m == wanted.focus_m;
        if ((is_same_rig || field.z_m.empty()) && grid.rows >= wanted.rows && grid.columns >= wanted.columns)
            return field;
    }
    if (transient.light_fields.empty()) reject("holds no light field; render the scene with this camera");
    const LightField& held = transient.light_fields[0];
    if (held.z_m.empty()) {
        reject("holds {0}x{1} views, but the camera takes {2}x{3}; extend it with \"views: {{grid: [{0}, {1}]}}\"",
               held.views.grid.rows, held.views.grid.columns, wanted.rows, wanted.columns);
    }
    reject("holds {}, but the camera takes {}; render the scene with this camera", in_words(held.lens, held.views.grid),
           in_words(camera.lens.value_or(held.lens), wanted));
}

}  // namespace echolux
