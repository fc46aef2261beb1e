#include "datasets/samples/record_fields.h"

#include "datasets/samples/fields.h"
#include "datasets/samples/tof_take.h"

namespace echolux {
namespace {

constexpr size_t movement_numbers = 10, most_movements = MotionOptions::max_objects + 1;

template <typename Numbers>
Array floats(const Numbers& numbers, Shape shape) {
    return {std::vector<float>(std::begin(numbers), std::end(numbers)), std::move(shape)};
}

Array floats(std::initializer_list<double> numbers) { return floats(numbers, {numbers.size()}); }

Array scene_id(Draft& draft) {
    return {std::array{static_cast<int64_t>(RandomKey(0).with(draft.truth().scene_id).bits() >> 1)}, {}};
}

Array camera_settings(Draft& draft) {
    const std::vector<double> values = draft.camera().settings.drawn_values(take_of(draft).settings());
    return floats(values, {values.size()});
}

Array scene_albedo_scale(Draft& draft) {
    const std::optional<Retexture>& texture = take_of<TofTake>(draft).tableau().texture();
    return {std::array{texture ? texture->scene_scale : 1.0F}, {}};
}

Array camera_motion(Draft& draft) {
    auto& take = take_of<TofTake>(draft);
    const Movement& camera = take.tableau().motion().camera;
    return {std::array{take.framing().mirror(camera.velocity_m_s).as<float>(),
                       take.framing().mirror_spin(camera.spin_rad_s).as<float>()},
            {2, 3}};
}

Array object_motion(Draft& draft) {
    auto& take = take_of<TofTake>(draft);
    std::vector<Movement> movements = take.tableau().motion().objects;
    if (const auto& foreground = take.tableau().foreground()) movements.push_back(foreground->motion.objects[0]);
    std::vector<float> rows;
    for (const Movement& movement : movements) {
        rows.push_back(movement.object);
        const Framing& framing = take.framing();
        for (const Vec3d v : {framing.mirror(movement.velocity_m_s), framing.mirror_spin(movement.spin_rad_s),
                              framing.mirror(movement.pivot_m)}) {
            rows.insert(rows.end(), {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)});
        }
    }
    rows.resize(most_movements * movement_numbers);
    return {std::move(rows), {most_movements, movement_numbers}};
}

Array foreground(Draft& draft) {
    const auto& front = take_of<TofTake>(draft).tableau().foreground();
    if (!front) return floats({0, 0, 0});
    return floats({1.0 * front->motion.objects[0].object, 1.0 * front->cutout.donor_object, front->cutout.scale});
}

Array jitter(Draft& draft) {
    const auto [exposure_scale, ambient_scale, extra_ambient_w_m2] = take_of(draft).jitter();
    return floats({exposure_scale, ambient_scale, extra_ambient_w_m2});
}

Array colour_matrix(Draft& draft) {
    const auto [r, g, b, origin] = take_of(draft).recolouring();
    return floats(std::array{r.x, g.x, b.x, r.y, g.y, b.y, r.z, g.z, b.z}, {3, 3});
}

Array framing(Draft& draft) {
    const Framing& drawn = take_of(draft).framing();
    return {std::array<int32_t, 4>{drawn.left, drawn.top, drawn.flip_x, drawn.flip_y}, {4}};
}

constexpr Field fields[] = {
    {"intrinsics", "3,3", "px", "The camera matrix",
     [](Draft& draft) { return floats(draft.truth().lens.intrinsics(), {3, 3}); }},
    {"world_from_camera", "4,4", "m", "The camera's pose at the reference instant",
     [](Draft& draft) { return floats(draft.truth().world_from_camera.matrix(), {4, 4}); }},
    {"scene_id", "", "1", "Shared by all views and samples of a scene", scene_id},
    {"lens", "11", "px", "Width, height, fx, fy, cx, cy, and the distortion k1, k2, p1, p2, k3",
     [](Draft& draft) { return to_array(draft.truth().lens); }},
    {"emitter", "4", "m, degree", "Its x, y and z in the camera frame, and its cone's full angle",
     [](Draft& draft) { return to_array(draft.truth().emitter); }},
    {"drawn_camera_settings", "n", "SI", "The settings that the camera file gives as ranges", camera_settings},
    {"drawn_albedo_scale", "", "1", "Texture's mean factor on the albedo, which sets the multipath", scene_albedo_scale,
     Needs::tof_camera},
    {"drawn_camera_motion", "2,3", "m/s, rad/s", "Velocity and spin, in the camera frame", camera_motion,
     Needs::tof_camera},
    {"drawn_object_motion", "9,10", "m/s, rad/s, m",
     "For each moving object its instance, velocity, spin and pivot, in the camera frame; then zeros", object_motion,
     Needs::tof_camera},
    {"drawn_foreground", "3", "1", "The added object's instance here and in its own scene, and its scale; or zeros",
     foreground, Needs::tof_camera},
    {"drawn_jitter", "3", "1, 1, W/m^2", "The factors on exposure and ambient light, and the added ambient light",
     jitter},
    {"drawn_colour", "3,3", "1", "The matrix that takes each rendered colour to the sample's", colour_matrix},
    {"drawn_framing", "4", "px", "The crop's left and top, and 1 for a horizontal and for a vertical flip", framing},
};

}  // namespace

std::span<const Field> record_fields() { return fields; }

FieldList record_fields_of(const Sampler& sampler) {
    FieldList chosen;
    const auto add = [&](bool applies, std::initializer_list<std::string_view> names) {
        for (const std::string_view name : names) {
            if (applies && has_field(sampler.camera(), find_field(name))) chosen.push_back(&find_field(name));
        }
    };
    const Augmentation& augmentation = sampler.augmentation();
    add(true, {"intrinsics", "world_from_camera", "scene_id", "lens", "emitter", "view_grid"});
    add(!sampler.camera().settings.drawn_names().empty(), {"drawn_camera_settings"});
    add(augmentation.texture.has_value(), {"drawn_albedo_scale"});
    add(augmentation.motion.has_value(), {"drawn_camera_motion", "drawn_object_motion"});
    add(augmentation.foreground_probability > 0, {"drawn_foreground"});
    add(augmentation.colour.has_value(), {"drawn_colour"});
    add(!augmentation.yaml.empty(), {"drawn_jitter", "drawn_framing"});
    return chosen;
}

Array to_array(const Lens& lens) { return {lens.to_numbers(), {11}}; }

Array to_array(const Emitter& emitter) {
    return {std::array{emitter.offset_m.x, emitter.offset_m.y, emitter.offset_m.z, emitter.cone_deg}, {4}};
}

}  // namespace echolux
