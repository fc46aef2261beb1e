#include "scenes/object_reader.h"

#include "scenes/classes.h"
#include "scenes/furniture/catalogue.h"

namespace echolux {
namespace {

constexpr size_t max_built_triangles = 10'000'000;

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

std::vector<Opening> read_openings(const Config& list, Vec3 size_m) {
    constexpr float slack_m = 1e-4F;
    std::vector<Opening> openings;
    for (const Config& item : list.items()) {
        const auto number = [cells = item.items(4)](int index) {
            return static_cast<float>(cells[index].number({0, extent_m.high}));
        };
        const Opening next{number(0), number(1), number(2), number(3)};
        if (next.left_m + next.width_m > size_m.x + slack_m || next.bottom_m + next.height_m > size_m.y + slack_m) {
            item.fail("[left, bottom, width, height] must lie within the slab");
        }
        if (!openings.empty() && next.left_m + slack_m < openings.back().left_m + openings.back().width_m) {
            item.fail("must be to the right of the opening before it");
        }
        openings.push_back(next);
    }
    return openings;
}

Surface read_slab(const Config& config) {
    const Vec3 center_m = config.vector_or("center_m", {}, coordinate_m).as<float>();
    const Vec3 size_m = config["size_m"].vector(extent_m).as<float>();
    const std::optional<Config> openings = config.find("openings_m");
    Mesh mesh = openings ? pierced_slab_mesh(center_m, size_m, read_openings(*openings, size_m))
                         : slab_mesh(center_m, size_m, config.number_or("round_m", 0, non_negative));
    if (mesh.triangles.empty()) config.fail("the openings leave nothing of it");
    return std::make_shared<const Mesh>(std::move(mesh));
}

Surface read_turned(const Config& config) {
    constexpr size_t max_points = 1000;
    if (config["outline_m"].items().size() > max_points)
        config["outline_m"].fail(fmt::format("is limited to {} points", max_points));
    std::vector<Vec2> outline_m;
    for (const Config& point : config["outline_m"].items()) {
        const Vec2 next{static_cast<float>(point.items(2)[0].number({0, extent_m.high})),
                        static_cast<float>(point.items(2)[1].number(coordinate_m))};
        if (outline_m.empty() || next != outline_m.back()) outline_m.push_back(next);
    }
    Mesh mesh = outline_m.size() < 2 ? Mesh{} : turned_mesh(outline_m, config.integer_or("sides", 48, 3, 1024));
    if (mesh.triangles.empty())
        config["outline_m"].fail("needs two or more points of [radius, height], not all on the axis");
    return std::make_shared<const Mesh>(std::move(mesh));
}

struct ShapeKind {
    std::string_view name;
    Surface (*read)(const Config&);
};
constexpr ShapeKind shape_kinds[] = {
    {"sphere", read_sphere}, {"quad", read_quad}, {"box", read_box}, {"slab", read_slab}, {"turned", read_turned}};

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

ModelRequest model_request(const Config& object) {
    const bool is_flat = object.flag_or("face_normals", false);
    return {object["mesh"].path(), is_flat ? ModelRequest::Normals::flat : ModelRequest::Normals::as_stored,
            !object.find("material")};
}

Object read_furniture(const Config& config, const std::optional<Material>& material) {
    const FurnitureKind& kind = config["furniture"].row_of(furniture_kinds());
    const Vec3d size_m = config.vector_or("size_m", (kind.smallest_m + kind.largest_m) / 2, extent_m);
    const auto is_near = [&](double Vec3d::* axis) {
        return size_m.*axis >= kind.smallest_m.*axis / 2 && size_m.*axis <= 3 * (kind.largest_m.*axis);
    };
    if (!is_near(&Vec3d::x) || !is_near(&Vec3d::y) || !is_near(&Vec3d::z)) {
        config["size_m"].fail(
            fmt::format("is far from the usual [{}, {}, {}]; for a toy or a giant, use the transform's scale",
                        kind.largest_m.x, kind.largest_m.y, kind.largest_m.z));
    }
    return {.parts = kind.build(size_m, read_style(config), material).parts, .nyu40_class = kind.nyu40_class};
}

/// The object's one shape, in its material.
std::optional<Object> read_shape(const Config& config, Assets& assets) {
    std::optional<Material> material;
    if (const auto setting = config.find("material")) {
        material = read_material(*setting, [&](const Config& file) {
            return load_for(file, [&](const auto& path) { return assets.texture(path); });
        });
    }
    Object object;
    bool has_shape = false;
    const auto find_shape = [&](std::string_view name) {
        std::optional<Config> shape = config.find(name);
        if (shape && std::exchange(has_shape, true))
            shape->fail("an object has one shape; start another item of the list");
        return shape;
    };
    if (const auto file = find_shape("mesh")) {
        object.parts =
            load_for(*file, [&, request = model_request(config)](const auto&) { return assets.model(request); });
    }
    for (const ShapeKind& kind : shape_kinds) {
        if (const auto shape = find_shape(kind.name)) object.parts = {{kind.read(*shape)}};
    }
    for (Part& part : object.parts) part.material = material.value_or(part.material);
    if (find_shape("furniture")) return read_furniture(config, material);
    return has_shape ? std::optional(object) : std::nullopt;
}

size_t triangle_count(const Object& object) {
    size_t count = 0;
    for (const Part& part : object.parts) {
        if (const auto* mesh = std::get_if<0>(&part.surface)) count += (*mesh)->triangles.size();
    }
    return count;
}

Object read_object(const Config& config, Assets& assets) {
    const std::optional<Object> shape = read_shape(config, assets);
    Object object = shape.value_or(Object{});
    object.world_from_object = read_transform(config.section("transform"), !config.find("sphere"));
    if (const auto name = config.find("class")) object.nyu40_class = name->choice(nyu40_classes);
    if (const auto motion = config.find("motion"))
        object.motion = Motion::from_config(*motion, object.world_from_box().origin);
    if (const auto file = config.find("mesh")) assets.check_size(object, file->path());
    if (!shape) {
        config.reject_unread();
        config.fail("an object needs a mesh, furniture, sphere, quad, box, slab or turned");
    }
    return object;
}

}  // namespace

std::vector<Object> read_objects(const Config& list, Assets& assets) {
    const std::vector<Config> items = list.items();
    if (items.empty()) list.fail("the scene has nothing in it");
    std::vector<ModelRequest> models;
    for (const Config& item : items) {
        if (item.find("mesh")) models.push_back(model_request(item));
    }
    assets.preload(models);
    std::vector<Object> objects;
    objects.reserve(items.size());
    size_t built_triangles = 0;  // models have a limit of their own, and are shared
    for (const Config& item : items) {
        const Object& object = objects.emplace_back(read_object(item, assets));
        if (!item.has("mesh")) built_triangles += triangle_count(object);
        if (built_triangles > max_built_triangles)
            item.fail(fmt::format("a scene's shapes and furniture are limited to {} triangles", max_built_triangles));
    }
    return objects;
}

}  // namespace echolux
