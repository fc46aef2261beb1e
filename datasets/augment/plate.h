#pragma once

#include <span>

#include "datasets/augment/warp.h"

namespace echolux {

/// Surfaces with their light at the reference instant, and how they move: a view, or an object laid over it.
struct Plate {
    /// One channel's planes, as light that has yet to undergo the map's `change()`.
    struct Moved {
        Signal signal;
        WarpMap map;
    };

    const Camera& camera;
    const Lens& lens;  ///< of the camera's images; the surfels' own may be wider
    Vec3d emitter_m;
    const Surfels& surfels;
    const SceneMotion& motion;

    WarpMap map_at(double time_s, Filling filling) const;
    Moved move(const Signal& signal, int channel, double time_s) const;
};

}  // namespace echolux
