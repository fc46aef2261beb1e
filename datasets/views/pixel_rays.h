#pragma once

#include <memory>

#include "core/image.h"
#include "core/lens.h"

namespace echolux {

/// Each pixel's unit ray, as planes of x, y and z.
struct PixelRays {
    Image<float> planes;

    Vec3 operator[](size_t pixel) const {
        return {planes.plane(0)[pixel], planes.plane(1)[pixel], planes.plane(2)[pixel]};
    }
    size_t bytes() const { return planes.values().size_bytes(); }
};

/// Cached, since undoing distortion takes several steps for each pixel.
std::shared_ptr<const PixelRays> pixel_rays(const Lens& lens);

/// The same lens with `margin_px` more pixels on every side.
Lens with_margin(Lens lens, int margin_px);

/// How many pixels beyond the lens's field motion can make use of.
int motion_margin_px(const Lens& lens);

/// The rays through the outer edge of the lens's field, a few pixels apart.
std::vector<Vec3d> border_rays(const Lens& lens);

}  // namespace echolux
