#pragma once

#include <span>

#include "core/light_field.h"

namespace echolux {

/// Views in someone else's memory, such as a NumPy array's.
struct ViewsRef {
    ViewGrid grid;
    int width, height;
    const float* rgb;  ///< [view][y][x][channel]

    ViewsRef(const ViewGrid& view_grid, int view_width, int view_height, const float* values)
        : grid(view_grid), width(view_width), height(view_height), rgb(values) {}
    ViewsRef(const Views& views) : ViewsRef(views.grid, views.rgb.width(), views.rgb.height(), &views.rgb.row(0)->x) {}

    std::span<const float> view(int index) const {
        const size_t size = size_t{3} * width * height;
        return {rgb + index * size, size};
    }
    /// How many steps the farthest view is from the centre along an axis.
    int reach() const { return std::max(grid.rows, grid.columns) / 2; }
};

}  // namespace echolux
