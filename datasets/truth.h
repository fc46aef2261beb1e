#pragma once

#include <string>
#include <vector>

#include "core/transient.h"

namespace echolux {

/// The truth behind one sample, as its images show it: in the camera's lens, with texture, cropped and flipped.
/// A flip mirrors the world too, so that the pose stays a rotation.
struct Truth {
    Lens lens;
    Transform world_from_camera;
    std::vector<Emitter> emitters;
    Vec3d world_up;
    std::vector<ObjectLabel> objects;  ///< object n is at index n - 1
    Labels labels;
    Image<Vec3> rgb;  ///< empty unless it was rendered
};

}  // namespace echolux
