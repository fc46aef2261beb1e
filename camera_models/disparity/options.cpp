#include "camera_models/disparity/options.h"

#include "camera_models/config_values.h"
#include "camera_models/disparity/filters.h"

namespace echolux {
namespace {

DisparityRange read_range(const Config& ends) {
    const std::vector<Config> items = ends.items(2);
    const Bounds bounds{-max_disparity_px, max_disparity_px};
    const auto [low_px, high_px] = std::minmax({items[0].number(bounds), items[1].number(bounds)});
    return {low_px, high_px};
}

}  // namespace

FocalStackOptions FocalStackOptions::from_config(const Config& focal_stack) {
    FocalStackOptions options;
    options.slices = focal_stack.integer_or("slices", options.slices, 1, 256);
    options.near_m = focal_stack.number_or("near_m", options.near_m, {1e-3, 1e9});
    options.far_m = focal_stack.number_or("far_m", options.far_m, {1e-3, 1e9});
    if (options.far_m < options.near_m) focal_stack.fail("far_m is less than near_m");
    if (const auto span = find_unless_none(focal_stack, "disparity_px")) {
        options.spans_scene = !span->is_list() && !span->is_map() && lower_case(span->text()) == "scene";
        if (!options.spans_scene) options.range = read_range(*span);
    }
    return options;
}

MatchingOptions MatchingOptions::from_config(const Config& decoder) {
    MatchingOptions options;
    if (const auto range = find_unless_none(decoder, "disparity_px")) options.range = read_range(*range);
    options.labels_per_px = decoder.integer_or("labels_per_px", options.labels_per_px, 0, 256);
    if (const auto costs = find_unless_none(decoder, "costs")) {
        const auto weight = [&](std::string_view key) {
            return static_cast<float>(costs->number_or(key, 0, {0, 1000}));
        };
        const auto& [sad, grad, census, zncc] =
            options.weights.emplace(CostWeights{weight("sad"), weight("grad"), weight("census"), weight("zncc")});
        if (sad + grad + census + zncc == 0) costs->fail("give a weight above 0 to one of sad, grad, census and zncc");
    }
    if (const auto radius = find_unless_none(decoder, "aggregation_radius_px"))
        options.aggregation_radius_px = radius->integer(0, max_filter_radius_px);
    if (const auto radius = find_unless_none(decoder, "median_radius_px"))
        options.median_radius_px = radius->integer(0, max_filter_radius_px);
    return options;
}

}  // namespace echolux
