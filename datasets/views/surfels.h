#pragma once

#include "core/transient.h"

namespace echolux {

/// The piece of surface that each pixel moves with.
struct Surfels {
    static constexpr float sky_range_m = 1000;
    static constexpr float normal_scale = 511;

    Lens lens;
    Image<float> range_m;
    Image<int32_t> normal;  ///< x, y and z times `normal_scale`, as signed ten-bit numbers from the top bit down
    Image<uint32_t> object;

    /// What each pixel's centre ray meets.
    static Surfels exact(const Lens& lens, const Labels& labels);
    /// An object also takes along the ring of pixels that its outline partly covers, and the shadow that it casts
    /// from the emitter. Otherwise both would stay behind as its ghost.
    static Surfels with_outlines(const Lens& lens, const Labels& labels, Vec3d emitter_m);
};

/// Where one object appears.
struct Silhouette {
    uint32_t object = 0;
    size_t pixels = 0;
    int left = INT32_MAX, top = INT32_MAX, right = -1, bottom = -1;  ///< inclusive
};

/// The objects that could plausibly move: neither specks, nor walls, floors and ceilings, nor most of the picture.
std::vector<Silhouette> find_movable_objects(const Labels& labels, const std::vector<ObjectLabel>& objects);

}  // namespace echolux
