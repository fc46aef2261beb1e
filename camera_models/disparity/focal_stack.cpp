#include "camera_models/disparity/focal_stack.h"

#include "camera_models/disparity/disparity.h"
#include "camera_models/disparity/phase_shift.h"
#include "core/error.h"
#include "core/parallel.h"

namespace echolux {
namespace {

constexpr double max_shift_px = 4096;

DisparityRange span_of(const FocalStackOptions& options, const ViewsRef& views, double focal_px,
                       const std::optional<DisparityRange>& scene) {
    if (options.range) return *options.range;
    if (options.spans_scene || !(views.grid.baseline_m * focal_px > 0))
        return scene ? *scene : measure_disparity_range(views);
    return {views.grid.disparity_px(options.far_m, focal_px), views.grid.disparity_px(options.near_m, focal_px)};
}

/// The mean as planes [slice][channel][y][x]. The views of a column share their sideways shift, so they are summed
/// first, in `scratch`.
Image<float> shift_and_add(const ViewsRef& views, std::span<const float> disparities_px, Image<Vec3>& scratch) {
    const ViewGrid& grid = views.grid;
    const size_t width = views.width, height = views.height, slices = disparities_px.size();
    auto sums = Image<float>::unset(width, height, 3 * slices);
    std::vector<float*> partials;
    std::vector<double> down_px;
    for (size_t slice = 0; slice < slices; ++slice) {
        partials.push_back(&scratch.row(0, slice)->x);
        for (int row = 0; row < grid.rows; ++row)
            down_px.push_back(disparities_px[slice] * grid.step(row * grid.columns).y);
    }
    for (int column = 0; column < grid.columns; ++column) {
        std::vector<const float*> inputs(grid.rows);
        for (int row = 0; row < grid.rows; ++row) inputs[row] = views.view(row * grid.columns + column).data();
        shift_and_transpose({3 * width, height, inputs, partials, down_px, 1.0F / grid.count()});
        parallel_for(slices, [&](size_t slice) {
            const float* input = partials[slice];
            float* output = sums.row(0, 3 * slice);
            const double right_px = disparities_px[slice] * grid.step(column).x;
            shift_and_transpose({3 * height, width, {&input, 1}, {&output, 1}, {&right_px, 1}, 1, column > 0});
        });
    }
    return sums;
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
    auto stack = Image<Vec3>::unset(views.width, views.height, disparities_px.size());
    if (stack.empty()) return stack;
    const Image<float> planar = shift_and_add(views, disparities_px, stack);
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
