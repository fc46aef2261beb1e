#pragma once

#include "core/light_field.h"
#include "renderer/scenery.h"

namespace echolux {

/// A place in the centre view, and how it moves from view to view.
struct ViewPoint {
    Vec2 centre_px;
    float disparity_px = 0;

    Vec2 in_view(Vec2 step) const { return {centre_px.x - disparity_px * step.x, centre_px.y - disparity_px * step.y}; }
};

/// The directions in which one step right and one step down move a camera, or its image in a mirror.
struct Baselines {
    Vec3 right_m, down_m;

    Vec3 offset_m(Vec2 step) const { return right_m * step.x + down_m * step.y; }
};

/// The cameras of a view grid on the stage. The scene's lens is that of the centre one.
struct Rig {
    Rig(const Scenery& on, const ViewGrid& views)
        : scenery(on),
          grid(views),
          lens(on.scene.view.lens),
          forward(on.stage_from_camera.z_axis.as<float>()),
          // Where pixels are not square, the rows stand so far apart that one disparity serves both axes.
          baselines{(on.stage_from_camera.x_axis * grid.baseline_m).as<float>(),
                    (on.stage_from_camera.y_axis * (grid.baseline_m * lens.fx_px / lens.fy_px)).as<float>()},
          far_disparity_px(grid.disparity_px(INFINITY, lens.fx_px)) {}

    Ray ray(Vec2 step, Vec2 at_px) const {
        Ray ray = scenery.camera_ray(at_px.x + far_disparity_px * step.x, at_px.y + far_disparity_px * step.y);
        ray.origin = baselines.offset_m(step);
        return ray;
    }

    const Scenery& scenery;
    const ViewGrid grid;
    const Lens& lens;
    const Vec3 forward;
    const Baselines baselines;
    const float far_disparity_px;
};

/// The few places on the grid for which gloss is worked out. Views between them blend the nearest four.
class GlossNodes {
public:
    explicit GlossNodes(const ViewGrid& grid)
        : columns_(Axis::of(grid.columns, grid.baseline_m)), rows_(Axis::of(grid.rows, grid.baseline_m)) {}

    static constexpr int most_per_side = 5, most = most_per_side * most_per_side;

    int count() const { return columns_.nodes * rows_.nodes; }
    Vec2 step(int node) const { return {columns_.step(node % columns_.nodes), rows_.step(node / columns_.nodes)}; }
    float weight(int node, Vec2 view_step) const {
        const auto tent = [](float steps, const Axis& axis) {
            return std::max(0.0F, 1 - std::abs(steps) / axis.spacing);
        };
        return tent(view_step.x - step(node).x, columns_) * tent(view_step.y - step(node).y, rows_);
    }

private:
    struct Axis {
        int nodes;
        float spacing;  ///< in steps

        static Axis of(int views, double baseline_m) {
            constexpr double wanted_spacing_m = 0.05;  // a degree, from across a room
            const double gaps = std::ceil((views - 1) * baseline_m / wanted_spacing_m);
            const int nodes = static_cast<int>(std::min<double>(gaps + 1, std::min(views, most_per_side)));
            return {nodes, nodes > 1 ? (views - 1.0F) / (nodes - 1) : 1};
        }
        float step(int node) const { return (node - (nodes - 1) / 2.0F) * spacing; }
    };

    Axis columns_, rows_;
};

}  // namespace echolux
