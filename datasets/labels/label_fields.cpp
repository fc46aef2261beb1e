#include "datasets/labels/label_fields.h"

#include "core/error.h"
#include "datasets/labels/makers.h"

namespace echolux {
namespace {

constexpr size_t box_count = 128;

template <auto Member>
Array stored(Draft& draft) {
    return Array::of_image(draft.truth().labels.*Member);
}

Array rgb(Draft& draft) {
    if (draft.truth().rgb.empty())
        reject("the field rgb needs a colour image, and the transient has none; render it with --rgb");
    return Array::of_image(draft.truth().rgb);
}

Array points(Draft& draft) {
    const Truth& truth = draft.truth();
    return label::per_pixel(truth.lens, [&](size_t pixel) {
        const size_t row = pixel / truth.lens.width;
        return truth.lens.ray(pixel % truth.lens.width, row).as<float>() * truth.labels.range_m[pixel];
    });
}

uint8_t class_of(const Truth& truth, uint32_t object) {
    return object - 1 < truth.objects.size() ? truth.objects[object - 1].nyu40_class : 0;
}

Array classes(Draft& draft) {
    const Truth& truth = draft.truth();
    return label::per_pixel(truth.lens, [&](size_t pixel) { return class_of(truth, truth.labels.object[pixel]); });
}

Array box_instances(Draft& draft) {
    const Truth& truth = draft.truth();
    std::vector<size_t> pixels(truth.objects.size() + 1);
    for (const uint32_t object : truth.labels.object.values()) {
        if (object < pixels.size()) ++pixels[object];
    }
    std::vector<uint32_t> objects;
    for (uint32_t object = 1; object < pixels.size(); ++object) {
        if (pixels[object] > 0) objects.push_back(object);
    }
    std::ranges::stable_sort(objects, std::greater(), [&](uint32_t object) { return pixels[object]; });
    objects.resize(box_count);
    return {std::move(objects), {box_count}};
}

Array box_classes(Draft& draft) {
    std::vector<uint8_t> classes;
    for (const uint32_t object : draft.field("box_instance").values<uint32_t>())
        classes.push_back(class_of(draft.truth(), object));
    return {std::move(classes), {box_count}};
}

Array boxes(Draft& draft) {
    const Truth& truth = draft.truth();
    const Transform camera_from_world = truth.world_from_camera.inverse();
    std::vector<float> matrices;
    for (const uint32_t object : draft.field("box_instance").values<uint32_t>()) {
        const auto rows = object == 0 ? std::array<double, 16>{}
                                      : (camera_from_world * truth.objects[object - 1].world_from_box).matrix();
        matrices.insert(matrices.end(), rows.begin(), rows.end());
    }
    return {std::move(matrices), {box_count, 4, 4}};
}

constexpr Field fields[] = {
    {"normal", "H,W,3", "1", "Unit normal in the camera frame, facing the lens", stored<&Labels::normal>},
    {"albedo", "H,W", "1", "Near-infrared albedo", stored<&Labels::albedo>},
    {"instance", "H,W", "1", "The object's place in the scene's list, counting from 1", stored<&Labels::object>},
    {"nyu40_class", "H,W", "1", "NYU-40 class; 0 for none", classes},
    {"rgb", "H,W,3", "1", "Linear colour under the scene's own lights", rgb},
    {"points_m", "H,W,3", "m", "The surface point in the camera frame", points},
    {"height_m", "H,W", "m", "Height above the floor", label::height},
    {"gravity_normal", "H,W,3", "1", "The normal in the levelled camera's frame: y straight down, z level ahead",
     label::gravity_normal},
    {"floor_plane", "4", "1, 1, 1, m", "(a, b, c, d): a point's height is a x + b y + c z + d, in the camera frame",
     label::floor_plane},
    {"hha", "H,W,3", "1", "HHA encoding of disparity, height and angle, from the true floor and gravity", label::hha},
    {"box_instance", "128", "1", "The visible objects, those with most pixels first, then zeros", box_instances},
    {"box_class", "128", "1", "Their NYU-40 classes", box_classes},
    {"camera_from_box", "128,4,4", "m", "Takes the cube from -1 to 1 to each one's oriented bounding box", boxes},
    {"flow_px", "H,W,2", "px", "Where the pixel's point is in the next frame, less where it is now: right, down",
     label::flow},
    {"flow_valid", "H,W", "mask", "1 where the next frame shows the same scene and has the point in front of it",
     label::flow_valid},
    {"flow_occluded", "H,W", "mask", "1 where the point is hidden or out of view in the next frame",
     label::flow_occluded},
    {"edge", "H,W", "mask", "1 on both sides of a step in depth", label::edge},
    {"multipath", "H,W", "mask", "1 where raw_clean less raw_direct has over half the amplitude of raw_direct",
     label::multipath, Needs::tof_signal, Reads::direct},
    {"saturated", "H,W", "mask", "1 where any raw channel is saturated", label::saturated, Needs::tof_signal},
    {"emitter_shadow", "H,W", "mask", "1 where no light comes straight from the emitter",
     stored<&Labels::emitter_shadow>},
    {"specular", "H,W", "mask", "1 on mirrors and glass", stored<&Labels::specular>},
};

}  // namespace

std::span<const Field> label_fields() { return fields; }

}  // namespace echolux
