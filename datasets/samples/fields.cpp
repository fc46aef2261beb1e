#include "datasets/samples/fields.h"

#include <fmt/ranges.h>

#include "camera_models/camera.h"
#include "camera_models/lenslet/light_field_camera.h"
#include "core/error.h"
#include "datasets/labels/label_fields.h"
#include "datasets/samples/record_fields.h"
#include "datasets/views/pixel_rays.h"

namespace echolux {
namespace {

Array z_m(Draft& draft) {
    Image<float> z = draft.truth().labels.range_m;
    const auto rays = pixel_rays(draft.truth().lens);
    std::ranges::transform(z.values(), rays->planes.plane(2), z.values().begin(), std::multiplies());
    return Array::of_image(std::move(z));
}

Array valid(Draft& draft) {
    const Labels& labels = draft.truth().labels;
    auto hit = Image<uint8_t>::unset(labels.range_m.width(), labels.range_m.height());
    // Pictures can come with a true disparity and no distances.
    std::ranges::transform(labels.range_m.values(), labels.object.values(), hit.values().begin(),
                           [](float range_m, uint32_t object) { return range_m > 0 || object > 0; });
    return Array::of_image(std::move(hit));
}

constexpr Field depth_fields[] = {
    {"range_m", "H,W", "m", "True distance from the lens along the pixel's ray; 0 where it meets nothing",
     [](Draft& draft) { return Array::of_image(draft.truth().labels.range_m); }},
    {"z_m", "H,W", "m", "True distance along the optical axis", z_m},
    {"valid", "H,W", "mask", "The pixel's ray meets a surface", valid},
};

}  // namespace

const std::vector<const Field*>& all_fields() {
    static const std::vector<const Field*> fields = [] {
        std::vector<const Field*> all;
        for (const std::span<const Field> table :
             {tof_fields(), light_field_fields(), std::span<const Field>(depth_fields), label_fields(),
              record_fields()}) {
            for (const Field& field : table) all.push_back(&field);
        }
        return all;
    }();
    return fields;
}

const Field& find_field(std::string_view name) {
    const auto found = std::ranges::find(all_fields(), lower_case(name), &Field::name);
    if (found != all_fields().end()) return **found;
    std::vector<std::string_view> names;
    for (const Field* field : all_fields()) names.push_back(field->name);
    reject("there is no field \"{}\"; {}", name, suggest(name, names));
}

bool has_field(const Camera& camera, const Field& field) {
    if (field.needs == Needs::nothing) return true;
    if (!camera.light_field) return field.needs == Needs::tof_camera || field.needs == Needs::tof_signal;
    return field.needs == Needs::light_field || (field.needs == Needs::lenslets && camera.light_field->lenslets);
}

std::string unit_of(const Field& field, const Camera& camera) {
    if (field.unit != raw_unit) return std::string(field.unit);
    return camera.spad ? "counts" : camera.sensor ? "DN" : camera.light_field ? "1" : "1/m^2";
}

std::string description_of(const Field& field, const Camera& camera) {
    if (field.name != "drawn_camera_settings") return std::string(field.description);
    return fmt::format("{}: {}", field.description, fmt::join(camera.settings.drawn_names(), ", "));
}

std::string describe_fields() {
    std::string table = "| Field | Shape | Unit | Content |\n|---|---|---|---|\n";
    for (const Field* field : all_fields()) {
        table += fmt::format("| `{}` | {} | {} | {} |\n", field->name, field->axes, field->unit, field->description);
    }
    return table;
}

}  // namespace echolux
