#pragma once

#include "renderer/caustics.h"

namespace echolux {

/// A scene at one instant: its surfaces, the camera among them, and every way in which the emitters light them.
struct Stage {
    /// `effort` is the amount of work to spend, 1 for a default render.
    Stage(const Scene& shown, double time_s, double effort, RandomKey key)
        : scene(shown),
          world_from_camera(scene.view.motion.moved_from_placed(time_s) * scene.view.world_from_camera),
          stage_from_world(Transform::translation(-world_from_camera.origin)),
          stage_from_camera(stage_from_world * world_from_camera),
          camera_from_stage(stage_from_camera.inverse()),
          tracer(scene, stage_from_world, time_s),
          sources(place_sources()),
          routes(tracer, sources, scene.limits.max_bounces, key.with("routes")),
          caustics(tracer, sources, routes, scene.limits.max_bounces, effort, key.with("caustics")),
          lit_points(tracer, sources, lit_point_count(effort), key.with("lit points")) {}

    Ray camera_ray(double x_px, double y_px) const {
        return {{}, stage_from_camera.direction(scene.view.lens.ray(x_px, y_px)).as<float>()};
    }

    /// From the first emitter, through whatever stands in the way. Indirect light is timed against this.
    float straight_path_m(Vec3 point) const { return length(point - sources[0].position()); }

    const Scene& scene;
    const Transform world_from_camera, stage_from_world, stage_from_camera, camera_from_stage;
    const Tracer tracer;
    const std::vector<Source> sources;
    const Routes routes;
    const Caustics caustics;
    const LitPoints lit_points;

private:
    /// All probes draw on the same points, so there are enough that their own error is slight.
    size_t lit_point_count(double effort) const {
        const double by_default = std::clamp<double>(8.0 * scene.view.lens.pixel_count(), 1 << 13, 1 << 17);
        return static_cast<size_t>(std::min<double>(effort * by_default, 1 << 20));
    }

    std::vector<Source> place_sources() const {
        std::vector<Source> placed;
        placed.reserve(scene.beams.size());
        for (const Beam& beam : scene.beams) placed.emplace_back(beam, stage_from_camera);
        return placed;
    }
};

}  // namespace echolux
