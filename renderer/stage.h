#pragma once

#include "renderer/caustics.h"
#include "renderer/scenery.h"

namespace echolux {

/// Scenery, with every way in which the emitters light it.
struct Stage : Scenery {
    /// `effort` is the amount of work to spend, 1 for a default render.
    Stage(const Scene& shown, double time_s, double effort, RandomKey key)
        : Scenery(shown, time_s),
          routes(tracer, sources, scene.limits.max_bounces, key.with("routes")),
          caustics(tracer, sources, routes, scene.limits.max_bounces, effort, key.with("caustics")),
          lit_points(tracer, sources, lit_point_count(effort), key.with("lit points")) {}

    /// From the first emitter, through whatever stands in the way. Indirect light is timed against this.
    float straight_path_m(Vec3 point) const { return length(point - sources[0].position()); }

    const Routes routes;
    const Caustics caustics;
    const LitPoints lit_points;

private:
    /// All probes draw on the same points, so there are enough that their own error is slight.
    size_t lit_point_count(double effort) const {
        const double by_default = std::clamp<double>(8.0 * scene.view.lens.pixel_count(), 1 << 13, 1 << 17);
        return static_cast<size_t>(std::min<double>(effort * by_default, 1 << 20));
    }
};

}  // namespace echolux
