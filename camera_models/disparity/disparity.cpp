#include "camera_models/disparity/disparity.h"

#include <fmt/core.h>

#include "camera_models/disparity/cost_volume.h"
#include "camera_models/disparity/costs.h"
#include "camera_models/disparity/filters.h"
#include "core/constants.h"
#include "core/parallel.h"

namespace echolux {
namespace {

constexpr int max_found_disparity_px = 32;

/// The least cost's disparity under `a` and `b` blended, and in a second plane how far below the mean that cost is.
Image<float> winners(const Image<float>& a, const Image<float>& b, float share_of_b, LabelRange labels) {
    auto result = Image<float>::unset(a.width(), a.height(), 2);
    parallel_for(a.height(), [&](size_t y) {
        pick_winners(a, b, share_of_b, y, result.row(y), result.row(y, 1));
        for (float& label : std::span(result.row(y), a.width())) label = labels.disparity_px(label);
    });
    return result;
}

Image<float> first_plane(const Image<float>& planes) {
    auto plane = Image<float>::unset(planes.width(), planes.height());
    std::ranges::copy(planes.plane(0), plane.row(0));
    return plane;
}

/// The mean of the two groups that match best: a point hidden from the other two is still found.
class BestTwoGroups {
public:
    void add(Image<float> costs) {
        if (least_.empty() || second_.empty()) {
            (least_.empty() ? least_ : second_) = std::move(costs);
            return;
        }
        parallel_for(costs.planes(), [&](size_t label) {
            float *a = least_.row(0, label), *b = second_.row(0, label);
            const float* c = costs.row(0, label);
            for (size_t pixel = 0; pixel < costs.pixel_count(); ++pixel) {
                const float low = std::min(a[pixel], b[pixel]), high = std::max(a[pixel], b[pixel]);
                a[pixel] = low;
                b[pixel] = std::min(high, c[pixel]);
            }
        });
    }
    Image<float> winners(LabelRange labels) const { return echolux::winners(least_, second_, 0.5F, labels); }

private:
    Image<float> least_, second_;
};

/// The nearest eight views, searched in half pixels, show what range the confident pixels span.
DisparityRange measure_range(const ViewsRef& views, const Matcher& matcher) {
    const int limit_px = std::clamp(std::max(views.width, views.height) / 12, 4, max_found_disparity_px);
    const LabelRange labels{2, -2 * limit_px, 4 * limit_px + 1};
    std::vector<int> nearest;
    for (int group = 0; group < matching_groups; ++group)
        std::ranges::copy(matching_group(views.grid, group, 1), back_inserter(nearest));
    Image<float> costs = std::move(matcher.costs(nearest, labels, std::array{CostWeights{.grad = 1, .zncc = 1}})[0]);
    GuidedFilter(matcher.guide(), 3, 0.1F).apply(costs);
    const Image<float> found = winners(costs, costs, 0, labels);

    std::vector<float> sure_px;
    for (size_t pixel = 0; pixel < found.pixel_count(); ++pixel) {
        if (found.plane(1)[pixel] > 0.25F) sure_px.push_back(found[pixel]);
    }
    if (sure_px.empty()) return {-1, 1};
    const auto ranked = [&](size_t rank) {
        std::nth_element(sure_px.begin(), sure_px.begin() + rank, sure_px.end());
        return sure_px[rank];
    };
    const size_t strays = sure_px.size() / 1000;
    return {ranked(strays), ranked(sure_px.size() - 1 - strays)};
}

LabelRange choose_labels(const ViewsRef& views, const Matcher& matcher, const MatchingOptions& options) {
    DisparityRange range;
    if (options.range) {
        range = *options.range;
    } else {
        range = measure_range(views, matcher);
        const double margin_px = 0.25 + 0.1 * (range.high_px - range.low_px);
        range = {range.low_px - margin_px, range.high_px + margin_px};
        if (std::isinf(views.grid.focus_m)) range = {std::max(range.low_px, 0.0), std::max(range.high_px, 0.25)};
    }
    // From one label to the next, the outermost view moves by half a pixel at most.
    const int fewest = std::max(8, 2 * views.reach());
    const int suited = static_cast<int>(std::clamp<double>(40 / (range.high_px - range.low_px), fewest, 2 * fewest));
    const int per_px = options.labels_per_px > 0 ? options.labels_per_px : suited;
    // One more at each end, for the fit.
    const int first = static_cast<int>(std::floor(range.low_px * per_px)) - 1;
    return {per_px, first, static_cast<int>(std::ceil(range.high_px * per_px)) + 2 - first};
}

/// Gradients ignore gloss, which misleads SAD in clean views, but they amplify noise.
CostWeights blend(const Matcher& matcher, const MatchingOptions& options) {
    return options.weights.value_or(
        CostWeights{.sad = std::clamp(square(matcher.noise() / 0.0022F), 0.3F, 4.0F), .grad = 1});
}

// The noisier the views, the wider the two filters, and the larger a step in the guide must be to count as an edge.
GuidedFilter aggregation(const Matcher& matcher, const MatchingOptions& options) {
    const int suited_px = static_cast<int>(std::min(2 + 600 * matcher.noise(), 5.0F));
    return {matcher.guide(), options.aggregation_radius_px.value_or(suited_px), 0.01F + 2 * matcher.noise()};
}

Image<float> median(const Matcher& matcher, const Image<float>& disparity_px, std::optional<int> radius_px) {
    const int suited_px = static_cast<int>(std::min(2 + 1200 * matcher.noise(), 7.0F));
    return weighted_median(disparity_px, matcher.guide(), radius_px.value_or(suited_px), 0.06F + 10 * matcher.noise());
}

constexpr std::string_view cost_names[] = {"sad", "grad", "census", "zncc"};
constexpr CostWeights single_costs[] = {{.sad = 1}, {.grad = 1}, {.census = 1}, {.zncc = 1}};

/// Each cost alone, then Jeon et al.'s blends: SAD with GRAD, GRAD with Census and Census with SAD.
void add_features(std::string_view group, std::span<const Image<float>> costs, LabelRange labels,
                  std::vector<CostFeature>& features) {
    for (size_t a = 0; a < costs.size(); ++a)
        features.push_back(
            {fmt::format("{}/{}", group, cost_names[a]), first_plane(winners(costs[a], costs[a], 0, labels))});
    for (size_t a = 0; a < 3; ++a) {
        const size_t b = (a + 1) % 3;
        for (const float share : {0.25F, 0.5F, 0.75F}) {
            features.push_back({fmt::format("{}/{}*{}+{}*{}", group, 1 - share, cost_names[a], share, cost_names[b]),
                                first_plane(winners(costs[a], costs[b], share, labels))});
        }
    }
}

void add_to(Image<float>& sum, const Image<float>& term, float weight) {
    if (sum.empty()) sum = Image<float>(term.width(), term.height(), term.planes());
    std::ranges::transform(sum.values(), term.values(), sum.row(0), [=](float a, float b) { return a + weight * b; });
}

}  // namespace

DisparityRange measure_disparity_range(const ViewsRef& views) { return measure_range(views, Matcher(views)); }

Image<float> estimate_disparity(const ViewsRef& views, const MatchingOptions& options,
                                const ProgressListener& listener) {
    const Matcher matcher(views);
    const LabelRange labels = choose_labels(views, matcher, options);
    const GuidedFilter filter = aggregation(matcher, options);
    Progress progress(listener, "matching", matching_groups);
    BestTwoGroups best;
    for (int group = 0; group < matching_groups; ++group, progress.advance()) {
        const std::vector<int> members = matching_group(views.grid, group);
        if (members.empty()) continue;
        Image<float> costs = std::move(matcher.costs(members, labels, std::array{blend(matcher, options)})[0]);
        filter.apply(costs);
        best.add(std::move(costs));
    }
    return median(matcher, best.winners(labels), options.median_radius_px);
}

std::vector<CostFeature> cost_features(const ViewsRef& views, const MatchingOptions& options,
                                       const ProgressListener& listener) {
    const Matcher matcher(views);
    const LabelRange labels = choose_labels(views, matcher, options);
    const GuidedFilter filter = aggregation(matcher, options);
    Progress progress(listener, "matching", matching_groups);
    std::vector<CostFeature> features;
    std::array<Image<float>, std::size(single_costs)> of_all;
    for (int group = 0; group < matching_groups; ++group, progress.advance()) {
        const std::vector<int> members = matching_group(views.grid, group);
        if (members.empty()) continue;
        std::vector<Image<float>> costs = matcher.costs(members, labels, single_costs);
        for (Image<float>& volume : costs) filter.apply(volume);
        parallel_for(costs.size(), [&](size_t cost) { add_to(of_all[cost], costs[cost], members.size()); });
        add_features(fmt::format("group{}", group + 1), costs, labels, features);
    }
    add_features("all", of_all, labels, features);
    return features;
}

Image<float> refine_disparity(const ViewsRef& views, const Image<float>& disparity_px, std::optional<int> radius_px) {
    return median(Matcher(views), disparity_px, radius_px);
}

}  // namespace echolux
