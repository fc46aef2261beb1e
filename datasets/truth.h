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
    Emitter emitter;  ///< of several, their mean position and widest cone
    std::string scene_id;
    Vec3d world_up;
    std::vector<ObjectLabel> objects;  ///< object n is at index n - 1
    Labels labels;
    Image<Vec3> rgb;  ///< empty unless it was rendered
};

/// Labels whose every image is `change` of the given one's.
template <typename Change>
Labels map_labels(const Labels& labels, Change change) {
    return {change(labels.range_m), change(labels.normal),         change(labels.albedo),
            change(labels.object),  change(labels.emitter_shadow), change(labels.specular)};
}

}  // namespace echolux
