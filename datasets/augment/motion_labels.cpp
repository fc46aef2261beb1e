#include "datasets/augment/motion_labels.h"

#include "core/parallel.h"

namespace echolux {
namespace {

constexpr float least_shift_px = 0.25F, least_extra_path_m = 0.004F;

/// The map of each pixel's centre ray at one instant, with positions in the camera's own image.
class CentreRays {
public:
    explicit CentreRays(const Tableau& tableau)
        : tableau_(tableau), behind_(Surfels::exact(tableau.view().truth.lens, tableau.view().truth.labels)) {
        if (const auto& foreground = tableau.foreground())
            before_ = Surfels::exact(tableau.view().lens, foreground->cutout.object.labels);
    }

    /// Calls `visit(pixel, flow_px, extra_path_m)` for every pixel.
    template <typename Visit>
    void at(double time_s, Visit visit) const {
        visit_map(tableau_.plate(behind_, tableau_.motion()).map_at(time_s, Filling::same_flow),
                  tableau_.view().margin_px, INFINITY, visit);
        if (const auto& foreground = tableau_.foreground()) {
            const WarpMap map = tableau_.plate(before_, foreground->motion).map_at(time_s, Filling::same_flow);
            visit_map(map, 0, Surfels::sky_range_m / 2, visit);
        }
    }

private:
    template <typename Visit>
    static void visit_map(const WarpMap& map, int margin_px, float farthest_m, Visit visit) {
        for (int y = 0, pixel = 0; y < map.height(); ++y) {
            for (int x = 0; x < map.width(); ++x, ++pixel) {
                if (map[WarpMap::range_m][pixel] > farthest_m) continue;
                const Vec2 flow_px{map[WarpMap::source_x_px][pixel] - (x + margin_px),
                                   map[WarpMap::source_y_px][pixel] - (y + margin_px)};
                visit(pixel, flow_px, map[WarpMap::extra_path_m][pixel]);
            }
        }
    }

    const Tableau& tableau_;
    Surfels behind_, before_;
};

/// Calls `visit(channel, pixel, flow_px, extra_path_m)` wherever something may have moved; a later call for the same
/// pixel overrides an earlier one. Channels run in parallel.
template <typename Visit>
void visit_motion(const Tableau& tableau, Visit visit) {
    const std::optional<CentreRays> rays = tableau.is_warped() ? std::optional(CentreRays(tableau)) : std::nullopt;
    parallel_for(tableau.camera().channels.size(), [&](int channel) {
        const double time_s = tableau.camera().channels[channel].time_s;
        if (const PreparedView::Instant* instant = tableau.view().instant_at(time_s)) {
            for (size_t pixel = 0; pixel < instant->flow_px.pixel_count(); ++pixel)
                visit(channel, pixel, instant->flow_px[pixel], 0);
        } else if (rays && time_s != 0) {
            rays->at(time_s, [&](size_t pixel, Vec2 flow_px, float extra_path_m) {
                visit(channel, pixel, flow_px, extra_path_m);
            });
        }
    });
}

template <typename T>
Image<T> for_each_channel(const Tableau& tableau) {
    return {tableau.view().lens.width, tableau.view().lens.height, static_cast<int>(tableau.camera().channels.size())};
}

}  // namespace

Image<Vec2> channel_flow_px(const Tableau& tableau) {
    Image<Vec2> flows = for_each_channel<Vec2>(tableau);
    visit_motion(tableau, [&](int channel, size_t pixel, Vec2 flow_px, float /*extra_path_m*/) {
        flows.plane(channel)[pixel] = flow_px;
    });
    return flows;
}

Image<uint8_t> disoccluded(const Tableau& tableau) {
    Image<uint8_t> masks = for_each_channel<uint8_t>(tableau);
    if (tableau.motion().is_still()) return masks;
    parallel_for(masks.planes(), [&](int channel) {
        const double time_s = tableau.camera().channels[channel].time_s;
        const WarpMap map = tableau.plate(tableau.view().surfels, tableau.motion()).map_at(time_s, Filling::same_light);
        std::transform(map[WarpMap::range_m], map[WarpMap::range_m] + masks.pixel_count(), masks.row(0, channel),
                       [](float range_m) { return range_m == WarpMap::empty; });
    });
    return masks;
}

Image<uint8_t> moving_pixels(const Tableau& tableau) {
    Image<uint8_t> masks = for_each_channel<uint8_t>(tableau);
    visit_motion(tableau, [&](int channel, size_t pixel, Vec2 flow_px, float extra_path_m) {
        const bool shifts = square(flow_px.x) + square(flow_px.y) > square(least_shift_px);
        masks.plane(channel)[pixel] = shifts || std::abs(extra_path_m) > least_extra_path_m ? 1 : 0;
    });
    Image<uint8_t> any(masks.width(), masks.height());
    for (int channel = 0; channel < masks.planes(); ++channel) {
        std::ranges::transform(any.values(), masks.plane(channel), any.values().begin(), std::bit_or());
    }
    return any;
}

}  // namespace echolux
