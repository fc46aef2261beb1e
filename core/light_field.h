#pragma once

#include <cstdint>

#include "core/geometry.h"
#include "core/image.h"

namespace echolux {

inline constexpr int max_views_per_side = 17;
inline constexpr size_t max_light_field_pixels = 400'000'000;

/// Parallel cameras on a grid, with sensors shifted so that all views agree at `focus_m`. View (0, 0) is the top left
/// camera. As in the HCI benchmark, what the centre view sees at (x, y) with disparity d, the view that is `step`
/// from the centre sees at (x, y) - d * step.
struct ViewGrid {
    int rows = 9, columns = 9;  ///< both odd
    double baseline_m = 0;      ///< between neighbours; 0 where it is not known, as for a folder of pictures
    double focus_m = 0;         ///< the z of zero disparity; may be infinite

    int count() const { return rows * columns; }
    int centre() const { return count() / 2; }
    /// Columns to the right of the centre, and rows below it.
    Vec2 step(int view) const {
        const int right = view % columns - columns / 2, down = view / columns - rows / 2;
        return {static_cast<float>(right), static_cast<float>(down)};
    }
    /// In pixels between neighbouring views; positive nearer than the focus.
    double disparity_px(double z_m, double focal_px) const { return baseline_m * focal_px * (1 / z_m - 1 / focus_m); }
    double z_m(double disparity_px, double focal_px) const {
        return 1 / (disparity_px / (baseline_m * focal_px) + 1 / focus_m);
    }

    /// As files hold it.
    std::array<double, 4> to_numbers() const { return {1.0 * rows, 1.0 * columns, baseline_m, focus_m}; }
    /// Throws an InputError unless they are a grid.
    static ViewGrid from_numbers(const std::array<double, 4>& numbers);

    bool operator==(const ViewGrid&) const = default;
};

/// Throws an InputError if all views together have over `max_light_field_pixels`.
void require_light_field_size(size_t pixels_per_view, const ViewGrid& grid);

/// One colour picture from each camera of a grid.
struct Views {
    ViewGrid grid;
    Image<Vec3> rgb;  ///< a plane for each view, row by row; linear sRGB, in which 1 is white

    bool operator==(const Views&) const = default;
};

}  // namespace echolux
