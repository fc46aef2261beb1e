#include "renderer/color/lamps.h"

namespace echolux {
namespace {

enum Kind { point_kind, panel_kind, environment_kind };

std::array<Vec3, 3> corners_of(const Prop& prop, uint32_t triangle) {
    std::array<Vec3, 3> corners;
    std::ranges::transform(prop.mesh->triangles[triangle], corners.begin(), [&](uint32_t vertex) {
        return prop.stage_from_object.point(prop.mesh->positions_m[vertex]);
    });
    return corners;
}

/// The solid angle of a texel in that row of a latitude and longitude map.
float texel_sr(const Image<Vec3>& map, int row) {
    return 2 * pi_f / map.width() * (std::cos(pi_f * row / map.height()) - std::cos(pi_f * (row + 1) / map.height()));
}

}  // namespace

Lamps::Lamps(const Scenery& scenery) : scenery_(scenery) {
    const Lighting& lighting = scenery.scene.lighting;
    for (const auto& [position_m, intensity] : lighting.points)
        bulbs_.push_back({scenery.stage_from_world.point(position_m), intensity});
    for (const Prop& prop : scenery.tracer.props()) {
        const float radiance = luminance(prop.part->material.emission);
        const size_t count = radiance <= 0 ? 0 : prop.mesh == nullptr ? 1 : prop.mesh->triangles.size();
        for (uint32_t triangle = 0; triangle < count; ++triangle) {
            panels_.push_back({&prop, triangle});
            if (prop.mesh == nullptr) {
                panels_by_power_.add(radiance * 4 * pi * square(prop.sphere().radius_m));
            } else {
                const auto [a, b, c] = corners_of(prop, triangle);
                panels_by_power_.add(radiance * length(cross(b - a, c - a)) / 2);
            }
        }
    }
    // An even sky needs no sampling of its own: the surfaces' directions are already the best ones.
    if (const Image<Vec3>* map = lighting.environment_map.get()) {
        for (int row = 0; row < map->height(); ++row) {
            for (int column = 0; column < map->width(); ++column)
                texels_.add(luminance(map->at(column, row)) * texel_sr(*map, row));
        }
    }
    if (bulbs_.empty() && panels_.empty() && lighting.environment == Vec3{})
        bulbs_.push_back({scenery.sources[0].position(), {1, 1, 1}});
    for (const Lighting::PointLight& bulb : bulbs_) points_.add(luminance(bulb.intensity));
    for (const Choice* kind : {&points_, &panels_by_power_, &texels_}) kinds_.add(kind->total() > 0 ? 1 : 0);
}

Lamps::Sample Lamps::sample(Vec3 from, float choice, Vec2 place) const {
    if (kinds_.total() == 0) return {};
    const size_t kind = kinds_.pick(choice);
    choice = std::fmod(choice * kinds_.total(), 1.0);
    if (kind == point_kind) return sample_point(from, choice);
    return kind == panel_kind ? sample_panel(from, choice, place) : sample_environment(from, choice, place);
}

Lamps::Sample Lamps::sample_point(Vec3 from, float choice) const {
    const size_t index = points_.pick(choice);
    const Lighting::PointLight& point = bulbs_[index];
    const Ray ray = segment(from, point.position_m);
    return {ray, point.intensity / (square(ray.reach_m) * points_.chance(index) * kinds_.chance(point_kind)),
            std::numeric_limits<float>::infinity()};
}

Lamps::Sample Lamps::sample_panel(Vec3 from, float choice, Vec2 place) const {
    const auto [prop, triangle] = panels_[panels_by_power_.pick(choice)];
    SurfacePoint lamp{.prop = prop};
    if (prop->mesh == nullptr) {
        lamp.face_normal = cap_direction(Spin::from(place.x, place.y), -1);
        lamp.position =
            prop->sphere().center_m.as<float>() + lamp.face_normal * static_cast<float>(prop->sphere().radius_m);
    } else {
        const auto [a, b, c] = corners_of(*prop, triangle);
        lamp.face_normal = normalized(cross(b - a, c - a));
        lamp.position = a + ((b - a) * (1 - place.y) + (c - a) * place.y) * std::sqrt(place.x);
    }
    lamp.margin_m = 1e-4F * (1 + max_magnitude(lamp.position));
    const Ray ray = segment(from, lamp.lifted());
    lamp.is_front = dot(ray.direction, lamp.face_normal) < 0;
    const Glow light = glow(ray, lamp);
    return {ray, light.density > 0 ? light.radiance / light.density : Vec3{}, light.density};
}

Lamps::Sample Lamps::sample_environment(Vec3 from, float choice, Vec2 place) const {
    const Image<Vec3>& map = *scenery_.scene.lighting.environment_map;
    const size_t texel = texels_.pick(choice), row = texel / map.width();
    const float height =
        std::lerp(std::cos(pi_f * row / map.height()), std::cos(pi_f * (row + 1) / map.height()), place.y);
    const Vec3 around = at_height(Spin::from((texel % map.width() + place.x) / map.width(), 0), height);
    const float density = kinds_.chance(environment_kind) * texels_.chance(texel) / texel_sr(map, row);
    return {{from, {-around.y, height, around.x}}, scenery_.scene.lighting.environment * map[texel] / density, density};
}

Lamps::Glow Lamps::environment(Vec3 direction) const {
    const Lighting& lighting = scenery_.scene.lighting;
    if (!lighting.environment_map) return {lighting.environment};
    if (texels_.total() == 0) return {};
    const Image<Vec3>& map = *lighting.environment_map;
    const auto cell = [](float fraction, int cells) {
        return std::clamp(static_cast<int>(fraction * cells), 0, cells - 1);
    };
    const int column = cell(std::atan2(direction.x, -direction.z) / (2 * pi_f) + 0.5F, map.width());
    const int row = cell(std::acos(std::clamp(direction.y, -1.0F, 1.0F)) / pi_f, map.height());
    return {lighting.environment * map.at(column, row),
            kinds_.chance(environment_kind) * texels_.chance(row * map.width() + column) / texel_sr(map, row)};
}

Lamps::Glow Lamps::glow(const Ray& ray, const SurfacePoint& surface) const {
    if (!surface) return environment(ray.direction);
    const Vec3 radiance = surface.prop->part->material.emission;
    if (!surface.is_front || luminance(radiance) <= 0) return {};
    const float per_m2 = kinds_.chance(panel_kind) * luminance(radiance) / panels_by_power_.total();
    return {radiance, per_m2 * length_squared(surface.position - ray.origin) /
                          std::max(1e-6F, -dot(ray.direction, surface.face_normal))};
}

}  // namespace echolux
