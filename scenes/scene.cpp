#include "scenes/scene.h"

namespace echolux {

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

Transform Object::world_from_box() const { return world_from_object * extent_of(parts).box(); }

bool Scene::moves() const {
    return !view.motion.keyframes.empty() ||
           std::ranges::any_of(objects, [](const Object& object) { return !object.motion.keyframes.empty(); });
}

}  // namespace echolux
