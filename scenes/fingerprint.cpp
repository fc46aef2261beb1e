// Hashes of scenes. Doubles count as floats, which hides the last bits in which processors' sines may differ.
#include <fmt/core.h>

#include <bit>
#include <cstring>
#include <unordered_map>

#include "core/random.h"
#include "scenes/scene.h"

namespace echolux {
namespace {

class Hasher {
public:
    /// With `looks`, it also takes in what decides how light leaves the surfaces.
    explicit Hasher(bool looks) : looks_(looks) {}

    uint64_t bits() const { return key_.bits(); }
    template <typename... Values>
    void add(const Values&... values) {
        (add_one(values), ...);
    }

private:
    /// For items with no padding.
    template <typename Values>
    void add_bytes(const Values& values) {
        const std::span<const std::byte> bytes = std::as_bytes(std::span(values));
        key_ = key_.with(bytes.size());
        for (size_t at = 0; at < bytes.size(); at += sizeof(uint64_t)) {
            uint64_t word = 0;
            std::memcpy(&word, &bytes[at], std::min(sizeof word, bytes.size() - at));
            key_ = key_.with(word);
        }
    }

    void add_one(double value) { key_ = key_.with(std::bit_cast<uint32_t>(static_cast<float>(value))); }
    void add_one(Vec2 value) { add(value.x, value.y); }
    template <typename T>
    void add_one(Vector3<T> value) {
        add(value.x, value.y, value.z);
    }
    void add_one(const std::string& text) { key_ = key_.with(text); }
    void add_one(const Transform& map) { add(map.x_axis, map.y_axis, map.z_axis, map.origin); }
    void add_one(const Sphere& sphere) { add(sphere.center_m, sphere.radius_m); }
    void add_one(const Motion::Keyframe& key) { add(key.time_s, key.translation_m, key.rotation_rad); }
    void add_one(const Motion& motion) { add(motion.pivot_m, motion.keyframes); }
    void add_one(const Lighting::PointLight& light) { add(light.position_m, light.intensity); }
    void add_one(const Texture& texture) { add(texture.texels()); }
    void add_one(const Beam& beam) {
        add(beam.offset_m, beam.cone_deg, beam.share, beam.off_axis.rows, beam.horizontal.rows, beam.vertical.rows);
    }
    void add_one(const Material& material) {
        add(static_cast<int>(material.type), material.color.infrared, material.color.rgb, material.texture,
            material.texture_repeat, material.roughness, material.refractive_index, material.emission);
    }
    void add_one(const Mesh& mesh) {
        add_bytes(mesh.positions_m);
        if (!looks_) return;
        add_bytes(mesh.triangles);
        add_bytes(mesh.normals);
        add_bytes(mesh.uvs);
    }
    void add_one(const Part& part) {
        std::visit([&](const auto& surface) { add(surface); }, part.surface);
        if (looks_) add(part.material);
    }
    void add_one(const Object& object) {
        add(object.world_from_object, object.parts);
        if (looks_) add(object.motion, object.nyu40_class);
    }
    template <typename T>
    void add_one(const Image<T>& image) {
        add(image.width());
        add_bytes(image.values());
    }
    template <typename T>
    void add_one(const std::vector<T>& items) {
        add(items.size());
        for (const T& item : items) add(item);
    }
    template <typename T>
    void add_one(const std::shared_ptr<const T>& shared) {
        const auto [entry, is_new] = shared_hashes_.try_emplace(shared.get());
        if (is_new && shared) {
            Hasher inner(looks_);
            inner.add(*shared);
            entry->second = inner.bits();
        }
        key_ = key_.with(entry->second);
    }

    bool looks_;
    RandomKey key_{0};
    std::unordered_map<const void*, uint64_t> shared_hashes_;
};

}  // namespace

std::string geometry_id(const std::vector<Object>& objects) {
    Hasher hasher(false);
    hasher.add(objects);
    return fmt::format("{:016x}", hasher.bits());
}

uint64_t fingerprint(const Scene& scene) {
    Hasher hasher(true);
    for (const double number : scene.view.lens.to_numbers()) hasher.add(number);
    hasher.add(scene.id, scene.view.world_from_camera, scene.view.motion, scene.up, scene.beams, scene.objects);
    hasher.add(scene.limits.max_bounces, scene.limits.max_path_m, scene.limits.bin_width_m);
    hasher.add(scene.lighting.points, scene.lighting.environment, scene.lighting.environment_map);
    return hasher.bits();
}

}  // namespace echolux
