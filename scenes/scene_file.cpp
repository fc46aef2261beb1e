#include "scenes/scene_file.h"

#include <map>

#include "core/error.h"
#include "core/parallel.h"
#include "scenes/import/model.h"

namespace echolux {
namespace {

constexpr Bounds coordinate_m{-1e5, 1e5};
constexpr Bounds extent_m{0, 1e5, true};

/// Runs `load`, and blames the setting that named the file if it fails.
template <typename Load>
auto load_for(const Config& setting, Load load) {
    const std::filesystem::path path = setting.path();
    try {
        return load(path);
    } catch (const InputError& error) {
        setting.fail(error.what());
    }
}

/// The models and pictures of one scene, each loaded once.
class Assets {
public:
    /// Parsing models is most of a large scene's loading time, so they load in parallel beforehand.
    explicit Assets(const std::vector<Config>& objects) {
        std::vector<std::pair<Config, ModelKey>> wanted;
        for (const Config& object : objects) {
            const std::optional<Config> mesh = object.find("mesh");
            if (mesh && models_.try_emplace(key_of(object)).second) wanted.emplace_back(*mesh, key_of(object));
        }
        parallel_for(wanted.size(), [&](size_t index) {
            const ModelKey& key = wanted[index].second;
            models_.at(key) =
                load_for(wanted[index].first, [&](const auto& path) { return load_model(path, key.second); });
        });
    }

    const std::vector<Part>& model(const Config& object) const { return models_.at(key_of(object)); }

    std::shared_ptr<const Texture> texture(const Config& setting) {
        std::shared_ptr<const Texture>& texture = textures_[setting.path()];
        if (!texture) texture = load_for(setting, Texture::load);
        return texture;
    }

    void list_files(std::vector<std::filesystem::path>& files) const {
        for (const auto& [key, parts] : models_) files.push_back(key.first);
        for (const auto& [path, texture] : textures_) files.push_back(path);
    }

private:
    using ModelKey = std::pair<std::filesystem::path, bool>;

    static ModelKey key_of(const Config& object) {
        return {object["mesh"].path(), object.flag_or("face_normals", false)};
    }

    std::map<ModelKey, std::vector<Part>> models_;
    std::map<std::filesystem::path, std::shared_ptr<const Texture>> textures_;
};

Surface read_sphere(const Config& config) {
    return Sphere{config.vector_or("center_m", {}, coordinate_m), config["radius_m"].number(extent_m)};
}

Surface read_quad(const Config& config) {
    std::array<Vec3, 4> corners_m;
    std::ranges::transform(config.items(4), corners_m.begin(),
                           [](const Config& corner) { return corner.vector(coordinate_m).as<float>(); });
    const auto& [a, b, c, d] = corners_m;
    const auto folds = [](Vec3 p, Vec3 q, Vec3 r, Vec3 s) {
        return dot(cross(q - p, r - p), cross(r - p, s - p)) <= 0;
    };
    if (folds(a, b, c, d) && folds(b, c, d, a)) config.fail("the corners must go round the edge of an area");
    return std::make_shared<const Mesh>(quad_mesh(corners_m));
}

Surface read_box(const Config& config) {
    return std::make_shared<const Mesh>(box_mesh(config.vector_or("center_m", {}, coordinate_m).as<float>(),
                                                 config["size_m"].vector(extent_m).as<float>()));
}

struct ShapeKind {
    std::string_view name;
    Surface (*read)(const Config&);
};
constexpr ShapeKind shape_kinds[] = {{"sphere", read_sphere}, {"quad", read_quad}, {"box", read_box}};

std::vector<Part> read_parts(const Config& object, const Assets& assets) {
    std::vector<Part> parts;
    if (object.find("mesh")) parts = assets.model(object);
    for (const ShapeKind& kind : shape_kinds) {
        const std::optional<Config> shape = object.find(kind.name);
        if (shape && !parts.empty()) shape->fail("an object has one shape; start another item of the list");
        if (shape) parts = {{kind.read(*shape)}};
    }
    return parts;
}

/// Scaled, then turned, then moved.
Transform read_transform(const Config& config, bool allows_stretch) {
    Vec3d scale{1, 1, 1};
    if (const auto setting = config.find("scale")) {
        scale = setting->is_list() ? setting->vector(coordinate_m) : scale * setting->number(coordinate_m);
        if (scale.x * scale.y * scale.z == 0) setting->fail("must not be 0");
        if (!allows_stretch && (scale.x != scale.y || scale.x != scale.z)) setting->fail("a sphere takes one number");
    }
    return Transform::translation(config.vector_or("translate_m", {}, coordinate_m)) *
           Transform::rotation(read_rotation_rad(config)) * Transform::scaling(scale);
}

Object read_object(const Config& config, Assets& assets) {
    Object object{read_parts(config, assets)};
    object.world_from_object = read_transform(config.section("transform"), !config.find("sphere"));
    if (const auto setting = config.find("material")) {
        const Material material = read_material(*setting, [&](const Config& file) { return assets.texture(file); });
        for (Part& part : object.parts) part.material = material;
    }
    if (const auto motion = config.find("motion"))
        object.motion = Motion::from_config(*motion, object.world_from_box().origin);
    if (object.parts.empty()) {
        config.reject_unread();
        config.fail("an object needs a mesh, sphere, quad or box");
    }
    return object;
}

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
        lighting.environment_map = std::make_shared<Image<Vec3>>(load_for(*map, load_radiance_image));
        lighting.environment = {1, 1, 1};
        scene.source_files.push_back(map->path());
    }
    if (const auto radiance = config.find("environment")) lighting.environment = read_rgb(*radiance, brightest);
}

}  // namespace

Scene read_scene(const Config& config) {
    Scene scene;
    scene.up = normalized(config["view"].vector_or("up", scene.up));
    scene.view = read_view(config["view"], scene.up);
    scene.beams = read_beams(config.section("emitter"));
    scene.limits = read_limits(config.section("render"));
    read_lights(config.section("lights"), scene);

    const std::vector<Config> objects = config["objects"].items();
    if (objects.empty()) config["objects"].fail("the scene has nothing in it");
    Assets assets(objects);
    for (const Config& object : objects) scene.objects.push_back(read_object(object, assets));
    assets.list_files(scene.source_files);
    scene.id = config.text_or("id", geometry_id(scene.objects));
    config.reject_unread();
    return scene;
}

Scene load_scene(const std::filesystem::path& path) {
    Scene scene = read_scene(Config::load(path));
    scene.source_files.push_back(path);
    return scene;
}

}  // namespace echolux
