#pragma once

#include "core/geometry.h"

namespace echolux {

/// Where a point emitter sits and which way it shines, as transients and datasets record it.
struct Emitter {
    Vec3d offset_m;         ///< from the lens, in the camera frame
    double cone_deg = 360;  ///< full angle about the camera's +z
    double share = 1;       ///< of the 1 W/sr that all the emitters together send along that axis

    bool operator==(const Emitter&) const = default;
};

}  // namespace echolux
