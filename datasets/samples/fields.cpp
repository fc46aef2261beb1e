#include "datasets/samples/fields.h"

#include <fmt/format.h>

#include "core/error.h"
#include "datasets/augment/motion_labels.h"
#include "datasets/labels/label_fields.h"
#include "datasets/samples/record_fields.h"
#include "datasets/samples/take.h"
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
    const Image<float>& range_m = draft.truth().labels.range_m;
    auto hit = Image<uint8_t>::unset(range_m.width(), range_m.height());
    std::ranges::transform(range_m.values(), hit.values().begin(), [](float range) { return range > 0; });
    return Array::of_image(std::move(hit));
}

Array raw_direct(Take& take, bool noisy) { return take.expose(*take.tableau().direct_light(), noisy); }

constexpr Field image_fields[] = {
    {"raw", "K,H,W", raw_unit, "What the camera outputs: multipath, motion and noise",
     [](Draft& draft) { return take_of(draft).raw(); }},
    {"raw_clean", "K,H,W", raw_unit, "`raw` before noise, clipping and quantisation",
     [](Draft& draft) { return take_of(draft).raw_clean(); }},
    {"raw_direct", "K,H,W", raw_unit, "Direct light only, at the reference instant, without noise",
     [](Draft& draft) { return raw_direct(take_of(draft), false); }},
    {"raw_direct_noisy", "K,H,W", raw_unit, "`raw_direct` through the sensor",
     [](Draft& draft) { return raw_direct(take_of(draft), true); }},
    {"raw_aligned", "K,H,W", raw_unit, "`raw` with every channel taken at the reference instant",
     [](Draft& draft) { return take_of(draft).expose(*take_of(draft).tableau().light(), true); }},
    {"range_m", "H,W", "m", "True distance from the lens along the pixel's ray; 0 where it meets nothing",
     [](Draft& draft) { return Array::of_image(draft.truth().labels.range_m); }},
    {"z_m", "H,W", "m", "True distance along the optical axis", z_m},
    {"valid", "H,W", "mask", "The pixel's ray meets a surface", valid},
    {"decoded_z_m", "H,W", "m", "The camera's classical decoder on `raw`; 0 where it gives up",
     [](Draft& draft) { return take_of(draft).decoded_z_m(); }},
    {"channel_flow_px", "K,H,W,2", "px",
     "x and y from a pixel to where the point that it sees in this channel is at the reference instant",
     [](Draft& draft) {
         Take& take = take_of(draft);
         return Array::of_planes(take.framing().apply_to_flow(channel_flow_px(take.tableau())));
     }},
    {"disoccluded", "K,H,W", "mask", "Motion augmentation uncovered a surface here, and made up its light",
     [](Draft& draft) {
         Take& take = take_of(draft);
         return Array::of_planes(take.framing().apply<uint8_t>(disoccluded(take.tableau()).values()));
     }},
    {"moving", "H,W", "mask", "In some channel, what the pixel sees has moved by over 0.25 px or 2 mm of range",
     [](Draft& draft) {
         Take& take = take_of(draft);
         return Array::of_image(take.framing().apply<uint8_t>(moving_pixels(take.tableau()).values()));
     }},
};

}  // namespace

const std::vector<const Field*>& all_fields() {
    static const std::vector<const Field*> fields = [] {
        std::vector<const Field*> all;
        for (const std::span<const Field> table :
             {std::span<const Field>(image_fields), label_fields(), record_fields()}) {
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

std::string unit_of(const Field& field, const Camera& camera) {
    if (field.unit != raw_unit) return std::string(field.unit);
    return camera.spad ? "counts" : camera.sensor ? "DN" : "1/m^2";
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
