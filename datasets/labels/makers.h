#pragma once

#include "datasets/field.h"
#include "datasets/image_of.h"

/// One function for each label that takes some geometry; label_fields.cpp declares them as fields.
namespace echolux::label {

template <typename Value>
Array per_pixel(const Lens& lens, const Value& value) {
    return Array::of_image(image_of(lens.width, lens.height, value));
}

inline std::span<const Vec3> points_of(Draft& draft) { return draft.field("points_m").values<Vec3>(); }

/// How far a point may lie off a surface and still belong to it, allowing for the bend over a pixel or so.
inline double surface_slack_m(double distance_m, double focal_px) { return 0.01 + 1.5 * distance_m / focal_px; }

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
