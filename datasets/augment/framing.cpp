#include "datasets/augment/framing.h"

#include "core/error.h"

namespace echolux {

Framing Framing::draw(const Augmentation& augmentation, const Lens& lens, RandomKey key) {
    Framing framing{lens.width, lens.height, 0, 0, lens.width, lens.height};
    Random random(key);
    framing.flip_x = random.uniform() < augmentation.flip_x_probability;
    framing.flip_y = random.uniform() < augmentation.flip_y_probability;
    if (!augmentation.crop_size_px) return framing;

    const auto [width, height] = *augmentation.crop_size_px;
    if (width > lens.width || height > lens.height) {
        reject("the crop of {}x{} pixels does not fit in the camera's {}x{}", width, height, lens.width, lens.height);
    }
    const auto place = [&](int spare_px) -> int {
        return augmentation.crop_centred ? spare_px / 2 : random.below(spare_px + 1);
    };
    framing.left = place(lens.width - width);
    framing.top = place(lens.height - height);
    framing.width = width;
    framing.height = height;
    return framing;
}

Framing Framing::without_margin(const PreparedView& view) {
    const Lens& wide = view.truth.lens;
    return {wide.width, wide.height, view.margin_px, view.margin_px, view.lens.width, view.lens.height};
}

Lens Framing::apply(Lens lens) const {
    lens.width = width;
    lens.height = height;
    lens.cx_px = flip_x ? left + width - 1 - lens.cx_px : lens.cx_px - left;
    lens.cy_px = flip_y ? top + height - 1 - lens.cy_px : lens.cy_px - top;
    auto& [k1, k2, p1, p2, k3] = lens.distortion;
    if (flip_x) p2 = -p2;
    if (flip_y) p1 = -p1;
    return lens;
}

Truth Framing::apply(const Truth& truth) const {
    const auto frame = [&](const auto& image) { return apply(image.values()); };
    const Transform world_mirror = Transform::scaling({flip_x == flip_y ? 1.0 : -1.0, 1, 1});
    Truth framed{apply(truth.lens),
                 world_mirror * truth.world_from_camera * Transform::scaling(mirror(Vec3d{1, 1, 1})),
                 {mirror(truth.emitter.offset_m), truth.emitter.cone_deg},
                 truth.scene_id,
                 world_mirror.direction(truth.world_up),
                 truth.objects,
                 map_labels(truth.labels, frame),
                 frame(truth.rgb)};
    for (ObjectLabel& object : framed.objects)
        object.world_from_box = world_mirror * object.world_from_box * world_mirror;
    if (flip_x || flip_y) {
        for (Vec3& normal : framed.labels.normal.values()) normal = mirror(normal);
    }
    return framed;
}

Image<Vec2> Framing::apply_to_flow(const Image<Vec2>& flow_px) const {
    Image<Vec2> framed = apply(flow_px.values());
    for (Vec2& shift : framed.values()) shift = {flip_x ? -shift.x : shift.x, flip_y ? -shift.y : shift.y};
    return framed;
}

}  // namespace echolux
