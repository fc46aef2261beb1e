#include "camera_models/disparity/disparity.h"
#include "camera_models/disparity/filters.h"
#include "camera_models/disparity/focal_stack.h"
#include "core/error.h"
#include "datasets/evaluation/disparity_scores.h"
#include "datasets/exchange/view_folder.h"
#include "python/bindings.h"

namespace echolux {
namespace {

ViewsRef views_of(const Input<float, 5>& array) {
    const size_t rows = array.shape(0), columns = array.shape(1), height = array.shape(2), width = array.shape(3);
    if (rows % 2 == 0 || columns % 2 == 0 || std::max(rows, columns) > max_views_per_side)
        reject("views need odd numbers of rows and columns, up to {}, but have {} and {}", max_views_per_side, rows,
               columns);
    if (array.shape(4) != 3 || array.size() == 0 || std::max(width, height) > max_image_side_px)
        reject("each view must be [height, width, 3], with 1 to {} pixels a side", max_image_side_px);
    return {{static_cast<int>(rows), static_cast<int>(columns)},
            static_cast<int>(width),
            static_cast<int>(height),
            array.data()};
}

MatchingOptions options_of(const std::string& settings) {
    const Config config = Config::parse(settings, "the settings");
    const MatchingOptions options = MatchingOptions::from_config(config);
    config.reject_unread();
    return options;
}

nb::dict load_views(const std::filesystem::path& path) {
    ViewFolder folder = without_gil([&] { return read_view_folder(path); });
    const ViewGrid grid = folder.views.grid;
    const size_t rows = grid.rows, columns = grid.columns, height = folder.views.rgb.height(),
                 width = folder.views.rgb.width();
    nb::dict arrays;
    arrays["views"] = to_numpy(Array(std::move(folder.views.rgb), {rows, columns, height, width, 3}));
    arrays["view_grid"] = to_numpy(Array(grid.to_numbers(), {4}));
    if (!folder.disparity_px.empty())
        arrays["disparity_px"] = to_numpy(Array::of_image(std::move(folder.disparity_px)));
    if (folder.lens) arrays["intrinsics"] = to_numpy(Array(folder.lens->intrinsics(), {3, 3}));
    if (folder.world_from_camera)
        arrays["world_from_camera"] = to_numpy(Array(folder.world_from_camera->matrix(), {4, 4}));
    if (folder.range)
        arrays["disparity_range_px"] = to_numpy(Array(std::array{folder.range->low_px, folder.range->high_px}, {2}));
    return arrays;
}

nb::object refocus_views(const Input<float, 5>& views, const std::vector<float>& disparities_px) {
    return to_numpy(Array::of_planes(without_gil([&] { return refocus(views_of(views), disparities_px); })));
}

nb::object disparity_of(const Input<float, 5>& views, const std::string& settings) {
    return to_numpy(Array::of_image(
        without_gil([&] { return estimate_disparity(views_of(views), options_of(settings), interruptible()); })));
}

nb::dict features_of(const Input<float, 5>& views, const std::string& settings) {
    nb::dict features;
    for (CostFeature& feature :
         without_gil([&] { return cost_features(views_of(views), options_of(settings), interruptible()); }))
        features[feature.name.c_str()] = to_numpy(Array::of_image(std::move(feature.disparity_px)));
    return features;
}

nb::object median_of(const Input<float, 2>& disparity_px, const Input<float, 5>& views, std::optional<int> radius_px) {
    if (disparity_px.shape(0) != views.shape(2) || disparity_px.shape(1) != views.shape(3))
        reject("the disparity and the views differ in size");
    if (radius_px && (*radius_px < 0 || *radius_px > max_filter_radius_px))
        reject("radius_px must be from 0 to {}", max_filter_radius_px);
    return to_numpy(Array::of_image(
        without_gil([&] { return refine_disparity(views_of(views), to_image(disparity_px), radius_px); })));
}

nb::dict scores_of(const Input<float, 2>& predicted_px, const Input<float, 2>& true_px, int border_px) {
    if (border_px < 0) reject("border_px cannot be negative");
    const DisparityScores scores = score_disparity(to_image(predicted_px), to_image(true_px), border_px);
    nb::dict named;
    named["pixels"] = scores.pixels;
    for (size_t index = 0; index < scores.values.size(); ++index)
        named[std::string(DisparityScores::names[index]).c_str()] = scores.values[index];
    return named;
}

}  // namespace

void bind_light_field(nb::module_& module) {
    module.def("load_views", load_views);
    module.def("refocus", refocus_views);
    module.def("estimate_disparity", disparity_of);
    module.def("cost_features", features_of);
    module.def("weighted_median", median_of, nb::arg(), nb::arg(), nb::arg().none());
    module.def("score_disparity", scores_of);
}

}  // namespace echolux
