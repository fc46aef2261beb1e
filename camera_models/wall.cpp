#include "camera_models/wall.h"

#include "core/constants.h"

namespace echolux {

Light light_of_returns(int width, int height, const std::function<SingleReturn(int x, int y)>& return_at) {
    Light light{width, height};
    Returns& returns = light.returns;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const SingleReturn single = return_at(x, y);
            const auto path_m = static_cast<float>(single.path_m);
            returns.start_pixel();
            returns.append(
                {path_m, 0, static_cast<float>(single.energy), static_cast<float>(single.response), path_m / 2});
        }
    }
    light.links.first.assign(returns.size() + 1, 0);
    return light;
}

SingleReturn FlatWall::seen_along(Vec3d ray, Vec3d emitter_offset_m) const {
    const Vec3d point_m = ray * (z_m * normal.z / dot(ray, normal)), from_emitter_m = point_m - emitter_offset_m;
    const double distance_m = length(from_emitter_m);
    return {length(point_m) + distance_m, albedo / pi * dot(from_emitter_m, normal) / std::pow(distance_m, 3),
            albedo / pi};
}

Light FlatWall::light(const Lens& lens, const Emitter& emitter) const {
    return light_of_returns(lens.width, lens.height,
                            [&](int x, int y) { return seen_along(lens.ray(x, y), emitter.offset_m); });
}

}  // namespace echolux
