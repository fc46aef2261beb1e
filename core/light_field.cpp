#include "core/light_field.h"

#include "core/error.h"

namespace echolux {

ViewGrid ViewGrid::from_numbers(const std::array<double, 4>& numbers) {
    const auto [rows, columns, baseline_m, focus_m] = numbers;
    const auto is_side = [](double views) { return views <= max_views_per_side && std::fmod(views, 2) == 1; };
    const bool has_geometry = baseline_m > 0 && std::isfinite(baseline_m) && focus_m > 0;
    if (!is_side(rows) || !is_side(columns) || !(has_geometry || baseline_m == 0))
        reject("({}, {}, {}, {}) is not a grid of views", rows, columns, baseline_m, focus_m);
    return {static_cast<int>(rows), static_cast<int>(columns), baseline_m, focus_m};
}

void require_light_field_size(size_t pixels_per_view, const ViewGrid& grid) {
    if (pixels_per_view * grid.count() <= max_light_field_pixels) return;
    reject("{}x{} views of {} pixels are too many: a light field is limited to {} million pixels in all", grid.rows,
           grid.columns, pixels_per_view, max_light_field_pixels / 1'000'000);
}

}  // namespace echolux
