#include "datasets/augment/motion_labels.h"

#include "core/parallel.h"

namespace echolux {
namespace {

constexpr float least_shift_px = 0.25F, least_extra_path_m = 0.004F;

/// The map of each pixel's centre ray at one instant, with positions in the camera's own image.
class CentreRays {
public:
    explicit CentreRays(const Stage& stage)
        : stage_(stage), behind_(Surfels::exact(stage.view().truth.lens, stage.view().truth.labels)) {
        if (const auto& foreground = stage.foreground())
            before_ = Surfels::exact(stage.view().lens, foreground->cutout.object.labels);
    }

    /// Calls `visit(pixel, flow_px, extra_path_m)` for every pixel.
    template <typename Visit>
    void at(double time_s, Visit visit) const {
        visit_map(stage_.plate(behind_, stage_.motion()).map_at(time_s, Filling::same_flow), stage_.view().margin_px,
                  INFINITY, visit);
        if (const auto& foreground = stage_.foreground()) {
            const WarpMap map = stage_.plate(before_, foreground->motion).map_at(time_s, Filling::same_flow);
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

    const Stage& stage_;
    Surfels behind_, before_;
};

/// Calls `visit(channel, pixel, flow_px, extra_path_m)` wherever something may have moved; a later call for the same
/// pixel overrides an earlier one. Channels run in parallel.
template <typename Visit>
void visit_motion(const Stage& stage, Visit visit) {
    const std::optional<CentreRays> rays = stage.is_warped() ? std::optional(CentreRays(stage)) : std::nullopt;
    parallel_for(stage.camera().channels.size(), [&](int channel) {
        const double time_s = stage.camera().channels[channel].time_s;
        if (const PreparedView::Instant* instant = stage.view().instant_at(time_s)) {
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
Image<T> for_each_channel(const Stage& stage) {
    return {stage.view().lens.width, stage.view().lens.height, static_cast<int>(stage.camera().channels.size())};
}

}  // namespace

Image<Vec2> channel_flow_px(const Stage& stage) {
    Image<Vec2> flows = for_each_channel<Vec2>(stage);
    visit_motion(stage, [&](int channel, size_t pixel, Vec2 flow_px, float /*extra_path_m*/) {
        flows.plane(channel)[pixel] = flow_px;
    });
    return flows;
}

Image<uint8_t> disoccluded(const Stage& stage) {
    Image<uint8_t> masks = for_each_channel<uint8_t>(stage);
    if (stage.motion().is_still()) return masks;
    parallel_for(masks.planes(), [&](int channel) {
        const double time_s = stage.camera().channels[channel].time_s;
        const WarpMap map = stage.plate(stage.view().surfels, stage.motion()).map_at(time_s, Filling::same_light);
        std::transform(map[WarpMap::range_m], map[WarpMap::range_m] + masks.pixel_count(), masks.row(0, channel),
                       [](float range_m) { return range_m == WarpMap::empty; });
    });
    return masks;
}

Image<uint8_t> moving_pixels(const Stage& stage) {
    Image<uint8_t> masks = for_each_channel<uint8_t>(stage);
    visit_motion(stage, [&](int channel, size_t pixel, Vec2 flow_px, float extra_path_m) {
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
