#include "scenes/import/mitsuba.h"

#include "core/constants.h"
#include "core/error.h"
#include "scenes/files.h"
#include "scenes/import/mitsuba_xml.h"

namespace echolux {
namespace {

using Node = MitsubaNode;

Lens read_lens(const Node& sensor) {
    const std::vector<const Node*> films = sensor.nested("film");
    const Node& film = films.empty() ? sensor : *films[0];
    const double width = film.number_or("width", 768), height = film.number_or("height", 576);
    if (std::min(width, height) < 1 || std::max(width, height) > max_image_side_px) {
        film.fail(fmt::format("the width and height must be from 1 to {}", max_image_side_px));
    }
    const std::map<std::string, double> extents_px = {{"x", width},
                                                      {"y", height},
                                                      {"diagonal", std::hypot(width, height)},
                                                      {"smaller", std::min(width, height)},
                                                      {"larger", std::max(width, height)}};
    const auto extent_px = extents_px.find(sensor.text_or("fov_axis", "x"));
    if (extent_px == extents_px.end()) sensor.fail("fov_axis must be x, y, diagonal, smaller or larger");
    const double focal_mm = std::strtod(sensor.text_or("focal_length", "50mm").c_str(), nullptr);  // on 36 x 24 mm film
    const double focal_px = sensor.find("fov") != nullptr
                                ? extent_px->second / 2 / std::tan(radians(sensor.number_or("fov", 0)) / 2)
                                : focal_mm * std::hypot(width, height) / std::hypot(36, 24);
    if (!(focal_px >= 1e-3 && focal_px <= 1e9) || std::abs(sensor.number_or("fov", 0)) >= 180)
        sensor.fail("the field of view must be between 0 and 180 degrees");
    const auto center_px = [&](double size, std::string_view property) {
        const double offset = sensor.number_or(property, 0);
        if (std::abs(offset) > 10) sensor.fail(fmt::format("{} is a share of the image, from -10 to 10", property));
        return (size - 1) / 2 - size * offset;
    };
    return {static_cast<int>(width),
            static_cast<int>(height),
            focal_px,
            focal_px,
            center_px(width, "principal_point_offset_x"),
            center_px(height, "principal_point_offset_y")};
}

/// Mitsuba has no up direction, so it is the world axis nearest to the camera's.
Vec3d nearest_axis(Vec3d direction) {
    const auto along = [&](double part) {
        return std::abs(part) == max_magnitude(direction) ? std::copysign(1.0, part) : 0;
    };
    return normalized(Vec3d{along(direction.x), along(direction.y), along(direction.z)});
}

void read_sensor(const Node& sensor, Scene& scene, Assets& assets) {
    if (sensor.type != "perspective" && sensor.type != "thinlens")
        sensor.fail("only perspective and thinlens sensors can be imported");
    if (sensor.type == "thinlens") warn_unsupported(sensor, assets, "a pinhole");
    const Transform pose = sensor.transform();
    if (pose.determinant() < 0) assets.warn("the sensor's to_world is a mirror image; the view is taken unmirrored");
    scene.view = {read_lens(sensor),
                  Transform::translation(pose.origin) * Transform::look_at({}, pose.z_axis, pose.y_axis)};
    scene.up = nearest_axis(pose.y_axis);
}

/// Mitsuba's maps have -z at their edges, and ours in the middle.
std::shared_ptr<const Image<Vec3>> read_environment_map(const Node& emitter, Assets& assets) {
    const std::filesystem::path path = find_file(emitter.filename());
    return assets.unless_missing("the environment is taken as an even white", [&] {
        auto map = std::make_shared<Image<Vec3>>(PictureFile(path).radiance());
        for (int y = 0; y < map->height(); ++y)
            std::rotate(map->row(y), map->row(y) + map->width() / 2, map->row(y) + map->width());
        assets.note_file(path);
        return map;
    });
}

void read_emitter(const Node& emitter, Lighting& lighting, Assets& assets) {
    if (emitter.type == "point") {
        lighting.points.push_back({emitter.vector_or("position", emitter.transform().origin).as<float>(),
                                   read_mitsuba_color(emitter, "intensity", 1, assets)});
    } else if (emitter.type == "constant") {
        lighting.environment = read_mitsuba_color(emitter, "radiance", 1, assets);
    } else if (emitter.type == "envmap") {
        lighting.environment = read_mitsuba_color(emitter, "scale", 1, assets);
        lighting.environment_map = read_environment_map(emitter, assets);
    } else {
        return warn_unsupported(emitter, assets);
    }
    warn_unread(emitter, assets);
}

std::optional<ModelRequest> model_request(const Node& shape) {
    if (shape.type != "obj" && shape.type != "ply") return std::nullopt;
    return ModelRequest{shape.filename(),
                        shape.flag("face_normals") ? ModelRequest::Normals::flat : ModelRequest::Normals::smooth,
                        false};
}

/// The outline turned about the line between two points.
Mesh turned_about(std::initializer_list<Vec2> outline, Vec3d from, Vec3d to) {
    constexpr int sides = 128;
    Mesh mesh;
    mesh.append(turned_mesh(outline, sides), Transform::translation(from) * y_axis_along(to - from));
    return mesh;
}

std::optional<Surface> read_primitive(const Node& shape) {
    const auto shared = [](Mesh mesh) { return std::make_shared<const Mesh>(std::move(mesh)); };
    if (shape.type == "rectangle") return shared(quad_mesh({{{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}}}));
    if (shape.type == "cube") return shared(box_mesh({}, {2, 2, 2}));
    if (shape.type == "disk") return shared(turned_about({{1, 0}, {0, 0}}, {}, {0, 0, 1}));
    const auto radius = static_cast<float>(shape.number_or("radius", 1));
    if (radius <= 0) shape.fail("the radius must be above 0");
    if (shape.type == "sphere") return Sphere{shape.vector_or("center", {}), radius};
    if (shape.type != "cylinder") return std::nullopt;
    const Vec3d from = shape.vector_or("p0", {}), to = shape.vector_or("p1", {0, 0, 1});
    if (length(to - from) < 1e-9) shape.fail("p0 and p1 must differ");
    return shared(turned_about({{radius, 0}, {radius, static_cast<float>(length(to - from))}}, from, to));
}

void turn_inside_out(Surface& surface) {
    auto* shared = std::get_if<std::shared_ptr<const Mesh>>(&surface);
    if (shared == nullptr) return;
    Mesh mesh = **shared;
    for (auto& corners : mesh.triangles) std::swap(corners[1], corners[2]);
    for (Vec3& normal : mesh.normals) normal = -normal;
    *shared = std::make_shared<const Mesh>(std::move(mesh));
}

/// Shapes to objects. What several of them refer to is read once, so they share its meshes and pictures.
class ShapeReader {
public:
    explicit ShapeReader(Assets& assets) : assets_(assets) {}

    void add(const Node& shape, std::vector<Object>& objects) {
        if (shape.type != "instance") return place(shape, {}, objects);
        const Transform world_from_group = shape.transform();
        for (const Node* group : shape.nested("shape")) {
            for (const Node* member : group->nested("shape")) {
                if (member->type == "instance") member->fail("a shapegroup cannot hold instances");
                place(*member, world_from_group, objects);
            }
        }
    }

private:
    void place(const Node& shape, const Transform& world_from_group, std::vector<Object>& objects) {
        if (shape.type == "shapegroup") return;
        if (!shapes_.contains(shape.original())) shapes_[shape.original()] = read(shape);
        const std::optional<Object>& in_group = shapes_[shape.original()];
        if (!in_group) return;
        Object& object = objects.emplace_back(*in_group);
        object.world_from_object = world_from_group * object.world_from_object;
        if (const auto request = model_request(shape)) assets_.check_size(object, request->path);
    }

    std::optional<Object> read(const Node& shape) {
        Object object{.world_from_object = shape.transform()};
        if (const auto request = model_request(shape)) {
            try {
                object.parts = assets_.model(*request);
            } catch (const InputError& error) {
                shape.fail(error.what());
            }
        } else if (const auto surface = read_primitive(shape)) {
            object.parts = {{*surface}};
        } else {
            warn_unsupported(shape, assets_);
            return std::nullopt;
        }
        const Material material = material_of(shape);
        for (Part& part : object.parts) {
            part.material = material;
            if (shape.flag("flip_normals")) turn_inside_out(part.surface);
        }
        warn_unread(shape, assets_);
        return object;
    }

    Material material_of(const Node& shape) {
        Material material;
        for (const Node* bsdf : shape.nested("bsdf")) {
            if (!bsdfs_.contains(bsdf->original())) bsdfs_[bsdf->original()] = read_mitsuba_material(*bsdf, assets_);
            material = bsdfs_[bsdf->original()];
        }
        for (const Node* emitter : shape.nested("emitter"))
            material.emission = read_mitsuba_color(*emitter, "radiance", 1, assets_);
        // Mitsuba's v runs down a picture, and only its OBJ reader turns it over.
        if (shape.type != "obj" || !shape.flag("flip_tex_coords", true)) material.texture_repeat.y *= -1;
        return material;
    }

    Assets& assets_;
    std::map<const Node*, std::optional<Object>> shapes_;
    std::map<const Node*, Material> bsdfs_;
};

void list_files(const Node& plugin, std::vector<ModelRequest>& models, std::set<std::filesystem::path>& textures) {
    if (const auto request = model_request(plugin)) models.push_back(*request);
    for (const Node* child : plugin.children) {
        if (child->type == "bitmap" && !plugin.type.ends_with("map")) textures.insert(child->filename());
        if (plugin.type != "instance") list_files(*child, models, textures);
    }
}

}  // namespace

Scene load_mitsuba_scene(const std::filesystem::path& path) {
    Assets assets;
    const MitsubaDocument document(path, assets);
    const Node& root = document.scene();
    Scene scene;
    if (root.nested("sensor").empty()) root.fail("has no <sensor>");
    read_sensor(*root.nested("sensor")[0], scene, assets);
    for (const Node* integrator : root.nested("integrator")) {
        const double depth = integrator->number_or("max_depth", -1);  // it counts the emitter too
        if (depth >= 2) scene.limits.max_bounces = std::min<double>(depth - 1, RenderLimits::no_bounce_limit);
    }
    for (const Node* emitter : root.nested("emitter")) read_emitter(*emitter, scene.lighting, assets);
    for (const Node* medium : root.nested("medium")) warn_unsupported(*medium, assets);

    std::vector<ModelRequest> models;
    std::set<std::filesystem::path> textures;
    list_files(root, models, textures);
    assets.preload(models, {textures.begin(), textures.end()});
    ShapeReader shapes(assets);
    for (const Node* shape : root.nested("shape")) shapes.add(*shape, scene.objects);
    if (scene.objects.empty()) root.fail("has no shape that can be imported");
    scene.id = geometry_id(scene.objects);
    assets.report_to(scene);
    return scene;
}

}  // namespace echolux
