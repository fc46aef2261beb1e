#include "scenes/scene.h"

#include <fmt/core.h>

#include <bit>
#include <unordered_map>

#include "core/random.h"

namespace echolux {
namespace {

RandomKey with_point(RandomKey key, Vec3 point) {
    const auto bits = [](float value) { return uint64_t{std::bit_cast<uint32_t>(value)}; };
    return key.with(bits(point.x) << 32 | bits(point.y)).with(bits(point.z));
}

}  // namespace

Extent extent_of(std::span<const Part> parts) {
    Extent extent;
    for (const Part& part : parts) {
        if (const auto* sphere = std::get_if<Sphere>(&part.surface)) {
            for (const double side : {-1, 1})
                extent.include(sphere->center_m + Vec3d{side, side, side} * sphere->radius_m);
        } else {
            for (const Vec3 position : std::get<0>(part.surface)->positions_m) extent.include(position.as<double>());
        }
    }
    return extent.empty() ? Extent{{}, {}} : extent;
}

Transform Object::world_from_box() const {
    const Extent extent = extent_of(parts);
    return world_from_object * Transform::translation(extent.center()) * Transform::scaling(extent.size() / 2);
}

bool Scene::moves() const {
    return !view.motion.keyframes.empty() ||
           std::ranges::any_of(objects, [](const Object& object) { return !object.motion.keyframes.empty(); });
}

std::string geometry_id(const std::vector<Object>& objects) {
    std::unordered_map<const Mesh*, uint64_t> mesh_hashes;
    const auto hash = [&](const Mesh& mesh) {
        const auto [entry, is_new] = mesh_hashes.try_emplace(&mesh);
        if (!is_new) return entry->second;
        RandomKey key(mesh.triangles.size());
        for (const Vec3 position : mesh.positions_m) key = with_point(key, position);
        return entry->second = key.bits();
    };
    RandomKey key(objects.size());
    for (const Object& object : objects) {
        for (const double entry : object.world_from_object.matrix())
            key = key.with(std::bit_cast<uint32_t>(static_cast<float>(entry)));
        for (const Part& part : object.parts) {
            const auto* sphere = std::get_if<Sphere>(&part.surface);
            key = sphere ? with_point(key, sphere->center_m.as<float>()).with(std::bit_cast<uint64_t>(sphere->radius_m))
                         : key.with(hash(*std::get<0>(part.surface)));
        }
    }
    return fmt::format("{:016x}", key.bits());
}

}  // namespace echolux
