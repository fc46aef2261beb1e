#include "camera_models/disparity/focal_stack.h"

#include "camera_models/disparity/disparity.h"
#include "camera_models/disparity/phase_shift.h"
#include "core/error.h"
#include "core/parallel.h"

namespace echolux {
namespace {

constexpr double max_shift_px = 4096;
constexpr int columns_at_once = 3;  ///< more would save transforms, and cost more in fresh memory

DisparityRange span_of(const FocalStackOptions& options, const ViewsRef& views, double focal_px,
                       const std::optional<DisparityRange>& scene) {
    if (options.range) return *options.range;
    if (options.spans_scene || !(views.grid.baseline_m * focal_px > 0))
        return scene ? *scene : measure_disparity_range(views);
    return {views.grid.disparity_px(options.far_m, focal_px), views.grid.disparity_px(options.near_m, focal_px)};
}

/// For each slice, one column of the grid's views moved up or down and summed, since they share their sideways shift.
void sum_column(const ViewsRef& views, int column, std::span<const float> disparities_px, Image<Vec3>& sums) {
    const ViewGrid& grid = views.grid;
    std::vector<const float*> inputs(grid.rows);
    for (int row = 0; row < grid.rows; ++row) inputs[row] = views.view(row * grid.columns + column).data();
    std::vector<float*> outputs;
    std::vector<double> down_px;
    for (int slice = 0; slice < sums.planes(); ++slice) {
        outputs.push_back(&sums.row(0, slice)->x);
        for (int row = 0; row < grid.rows; ++row)
            down_px.push_back(disparities_px[slice] * grid.step(row * grid.columns).y);
    }
    shift_and_transpose(
        {size_t{3} * views.width, static_cast<size_t>(views.height), inputs, outputs, down_px, 1.0F / grid.count()});
}

/// Moves the sums of the columns from `first` on sideways, and adds them to planes [slice][channel][y][x].
void add_columns(const ViewGrid& grid, int first, std::span<const Image<Vec3>> sums,
                 std::span<const float> disparities_px, Image<float>& total) {
    parallel_for(disparities_px.size(), [&](size_t slice) {
        std::vector<const float*> inputs;
        std::vector<double> right_px;
        for (size_t index = 0; index < sums.size(); ++index) {
            inputs.push_back(&sums[index].row(0, slice)->x);
            right_px.push_back(disparities_px[slice] * grid.step(first + index).x);
        }
        float* output = total.row(0, 3 * slice);
        shift_and_transpose({size_t{3} * total.height(),
                             static_cast<size_t>(total.width()),
                             inputs,
                             {&output, 1},
                             right_px,
                             1,
                             first > 0});
    });
}

}  // namespace

FocusPlanes focus_planes(const FocalStackOptions& options, const ViewsRef& views, double focal_px,
                         const std::optional<DisparityRange>& scene) {
    const auto [low_px, high_px] = span_of(options, views, focal_px, scene);
    FocusPlanes planes;
    for (int slice = 0; slice < options.slices; ++slice) {
        const double disparity_px =
            std::lerp(high_px, low_px, options.slices > 1 ? slice / (options.slices - 1.0) : 0.5);
        const double z_m = views.grid.baseline_m * focal_px > 0 ? views.grid.z_m(disparity_px, focal_px) : 0;
        planes.disparity_px.push_back(disparity_px);
        planes.focus_m.push_back(z_m < 0 ? INFINITY : z_m);
    }
    return planes;
}

Image<Vec3> refocus(const ViewsRef& views, std::span<const float> disparities_px) {
    for (const float disparity_px : disparities_px) {
        if (!(std::abs(disparity_px) * views.reach() <= max_shift_px))
            reject("a focus at a disparity of {} px would move the outer views by over {} px", disparity_px,
                   max_shift_px);
    }
    if (disparities_px.empty()) return Image<Vec3>(views.width, views.height, 0);
    std::array<Image<Vec3>, columns_at_once> sums;
    for (Image<Vec3>& sum : sums) sum = Image<Vec3>::unset(views.width, views.height, disparities_px.size());
    auto planar = Image<float>::unset(views.width, views.height, 3 * disparities_px.size());
    for (int first = 0; first < views.grid.columns; first += columns_at_once) {
        const int count = std::min(columns_at_once, views.grid.columns - first);
        for (int index = 0; index < count; ++index) sum_column(views, first + index, disparities_px, sums[index]);
        add_columns(views.grid, first, std::span(sums).first(count), disparities_px, planar);
    }
    Image<Vec3> stack = std::move(sums[0]);
    parallel_for(stack.planes(), [&](size_t slice) {
        const float *red = planar.row(0, 3 * slice), *green = red + planar.pixel_count(),
                    *blue = green + planar.pixel_count();
        Vec3* pixels = stack.row(0, slice);
        for (size_t pixel = 0; pixel < stack.pixel_count(); ++pixel)
            pixels[pixel] = {red[pixel], green[pixel], blue[pixel]};
    });
    return stack;
}

}  // namespace echolux
