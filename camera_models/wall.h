#pragma once

#include <functional>

#include "core/transient.h"

namespace echolux {

// Light in closed form, for analysis and calibration.

struct SingleReturn {
    double path_m = 0, energy = 0, response = 0;
};

/// One return in each pixel, and no indirect light.
Light light_of_returns(int width, int height, const std::function<SingleReturn(int x, int y)>& return_at);

/// A diffuse wall that meets the optical axis at `z_m`, lit by an emitter whose cone covers it.
struct FlatWall {
    double z_m = 1, albedo = 0.5;
    Vec3d normal{0, 0, 1};  ///< pointing away from the camera

    SingleReturn seen_along(Vec3d ray, Vec3d emitter_offset_m) const;
    Light light(const Lens& lens, const Emitter& emitter) const;
};

}  // namespace echolux
