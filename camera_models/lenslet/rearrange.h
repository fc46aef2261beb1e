#pragma once

#include <span>

#include "camera_models/decoders/decoder.h"
#include "camera_models/lenslet/light_field_camera.h"

namespace echolux {

/// A raw image, and how its counts become light in which 1 is white:
///
///     (raw - black_dn) / max(white * white_scale - white_black_dn, least_white_dn), up to `ceiling`
struct LensletImage {
    RawFrame raw;
    std::span<const float> white;
    float black_dn, white_scale, white_black_dn, least_white_dn, ceiling;
};

/// Demosaics that light and sorts it into `views`, which come with their grid and size.
void rearrange(const Lattice& lattice, const Mosaic& mosaic, const LensletImage& image, Views& views);

}  // namespace echolux
