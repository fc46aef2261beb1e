#pragma once

#include "core/parallel.h"
#include "datasets/field.h"

/// One function for each label that takes some geometry; label_fields.cpp declares them as fields.
namespace echolux::label {

/// The image whose every pixel is `value(index of the pixel)`.
template <typename Value>
Array per_pixel(const Lens& lens, const Value& value) {
    auto image = Image<decltype(value(size_t{}))>::unset(lens.width, lens.height);
    parallel_for(lens.height, [&](size_t y) {
        for (size_t pixel = y * lens.width; pixel < (y + 1) * lens.width; ++pixel) image[pixel] = value(pixel);
    });
    return Array::of_image(std::move(image));
}

inline std::span<const Vec3> points_of(Draft& draft) { return draft.field("points_m").values<Vec3>(); }

/// Whether a point lies in the surface through `on_surface_m`, allowing for its bend over a pixel or so.
inline bool is_on_surface(Vec3 point_m, Vec3 on_surface_m, Vec3 normal, const Lens& lens) {
    return std::abs(dot(point_m - on_surface_m, normal)) < 0.01 + 1.5 * length(on_surface_m) / lens.fx_px;
}

// gravity.cpp
Array floor_plane(Draft& draft);
Array height(Draft& draft);
Array gravity_normal(Draft& draft);
Array hha(Draft& draft);

// flow.cpp
Array flow(Draft& draft);
Array flow_valid(Draft& draft);
Array flow_occluded(Draft& draft);

// masks.cpp
Array edge(Draft& draft);
Array multipath(Draft& draft);
Array saturated(Draft& draft);

}  // namespace echolux::label
