#include "datasets/figures/colours.h"

#include <vector>

#include "camera_models/numerics.h"

namespace echolux {
namespace {

constexpr Colour grey_stops[] = {{0, 0, 0}, {1, 1, 1}};
constexpr Colour sequential_stops[] = {
    {0.16F, 0.04F, 0.35F}, {0.2F, 0.33F, 0.6F}, {0.1F, 0.58F, 0.58F}, {0.4F, 0.79F, 0.35F}, {1, 0.92F, 0.2F}};
constexpr Colour diverging_stops[] = {
    {0.05F, 0.2F, 0.55F}, {0.4F, 0.62F, 0.85F}, {0.97F, 0.97F, 0.97F}, {0.92F, 0.52F, 0.38F}, {0.55F, 0.03F, 0.1F}};
constexpr Colour line_colours[] = {{0, 0.45F, 0.7F},   {0.85F, 0.37F, 0},     {0, 0.6F, 0.45F},
                                   {0.8F, 0.3F, 0.6F}, {0.9F, 0.65F, 0},      {0.35F, 0.7F, 0.9F},
                                   {0.2F, 0.2F, 0.2F}, {0.55F, 0.35F, 0.15F}, {0.5F, 0.35F, 0.8F}};

}  // namespace

Colour colour_at(ColourMap map, double fraction) {
    const std::span<const Colour> maps[] = {grey_stops, sequential_stops, diverging_stops};
    const std::span<const Colour> stops = maps[static_cast<size_t>(map)];
    const double position = std::clamp(fraction, 0.0, 1.0) * static_cast<double>(stops.size() - 1);
    const size_t stop = std::min(static_cast<size_t>(position), stops.size() - 2);
    return stops[stop] + (stops[stop + 1] - stops[stop]) * static_cast<float>(position - static_cast<double>(stop));
}

Colour line_colour(size_t index) { return line_colours[index % std::size(line_colours)]; }

Limits robust_limits(std::span<const float> values, double share) {
    std::vector<float> finite;
    std::ranges::copy_if(values, std::back_inserter(finite), [](float value) { return std::isfinite(value); });
    if (finite.empty()) return {};
    const double low = quantile(finite, share), high = quantile(std::move(finite), 1 - share);
    const double margin = low == 0 ? 1 : 0.05 * std::abs(low);
    return high > low ? Limits{low, high} : Limits{low - margin, low + margin};
}

}  // namespace echolux
