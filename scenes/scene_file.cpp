#include "scenes/scene_file.h"

#include "core/input_file.h"
#include "core/picture_file.h"
#include "core/presets.h"
#include "scenes/files.h"
#include "scenes/import/mitsuba.h"
#include "scenes/object_reader.h"

namespace echolux {
namespace {

View read_view(const Config& config, Vec3d up) {
    const Vec3d position_m = config["position_m"].vector(coordinate_m),
                target_m = config["look_at_m"].vector(coordinate_m);
    if (target_m == position_m) config["look_at_m"].fail("must differ from position_m");
    if (!(length(cross(normalized(target_m - position_m), up)) > 1e-6)) {
        config["look_at_m"].fail("looks straight along the up direction; set another, as in up: [0, 0, -1]");
    }
    View view{Lens::from_config(config), Transform::look_at(position_m, target_m, up)};
    if (const auto motion = config.find("motion")) view.motion = Motion::from_config(*motion, position_m);
    return view;
}

RenderLimits read_limits(const Config& config) {
    constexpr int max_bins = 100'000;
    RenderLimits limits;
    limits.max_bounces = config.integer_or("max_bounces", limits.max_bounces, 1, RenderLimits::no_bounce_limit);
    limits.max_path_m = config.number_or("max_path_m", limits.max_path_m, extent_m);
    limits.bin_width_m = config.number_or("bin_width_m", limits.bin_width_m, {1e-4, 10});
    if (limits.max_path_m > max_bins * limits.bin_width_m) {
        config.fail(fmt::format("max_path_m / bin_width_m is limited to {} bins", max_bins));
    }
    return limits;
}

void read_lights(const Config& config, Scene& scene) {
    constexpr double brightest = 1e9;
    Lighting& lighting = scene.lighting;
    if (const auto points = config.find("points")) {
        for (const Config& point : points->items()) {
            lighting.points.push_back(
                {point["position_m"].vector(coordinate_m).as<float>(), read_rgb(point["intensity"], brightest)});
        }
    }
    if (const auto map = config.find("environment_map")) {
        lighting.environment_map = std::make_shared<Image<Vec3>>(
            load_for(*map, [](const auto& path) { return PictureFile(find_file(path)).radiance(); }));
        lighting.environment = {1, 1, 1};
        scene.source_files.push_back(map->path());
    }
    if (const auto radiance = config.find("environment")) lighting.environment = read_rgb(*radiance, brightest);
}

}  // namespace

Scene read_scene(const Config& config) {
    require_kind(config, "scenes");
    Scene scene;
    scene.up = normalized(config["view"].vector_or("up", scene.up));
    if (!std::isfinite(length(scene.up))) config["view"]["up"].fail("must be a direction, not all zeros");
    scene.view = read_view(config["view"], scene.up);
    scene.beams = read_beams(config.section("emitter"));
    scene.limits = read_limits(config.section("render"));
    read_lights(config.section("lights"), scene);

    Assets assets;
    scene.objects = read_objects(config["objects"], assets);
    assets.report_to(scene);
    scene.id = config.text_or("id", geometry_id(scene.objects));
    config.reject_unread();
    return scene;
}

Scene load_scene(const std::filesystem::path& path) {
    if (extension_of(path) == ".xml") return load_mitsuba_scene(path);
    if (std::ranges::count(model_extensions, extension_of(path)) > 0)
        reject("{0}: is a model with no view; name it in a scene file, as in \"objects: [{{mesh: {0}}}]\"",
               path.string());
    Scene scene = read_scene(load_preset_or_file("scenes", path.string()));
    if (exists(path)) scene.source_files.push_back(path);
    return scene;
}

}  // namespace echolux
