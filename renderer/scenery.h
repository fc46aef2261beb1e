#pragma once

#include "renderer/emitters.h"

namespace echolux {

/// A scene at one instant: its surfaces, and the camera and the emitters among them.
struct Scenery {
    Scenery(const Scene& shown, double time_s)
        : scene(shown),
          world_from_camera(scene.view.motion.moved_from_placed(time_s) * scene.view.world_from_camera),
          stage_from_world(Transform::translation(-world_from_camera.origin)),
          stage_from_camera(stage_from_world * world_from_camera),
          camera_from_stage(stage_from_camera.inverse()),
          tracer(scene, stage_from_world, time_s),
          sources(place_sources()) {}

    Ray camera_ray(double x_px, double y_px) const {
        return {{}, stage_from_camera.direction(scene.view.lens.ray(x_px, y_px)).as<float>()};
    }

    const Scene& scene;
    const Transform world_from_camera, stage_from_world, stage_from_camera, camera_from_stage;
    const Tracer tracer;
    const std::vector<Source> sources;

private:
    std::vector<Source> place_sources() const {
        std::vector<Source> placed;
        placed.reserve(scene.beams.size());
        for (const Beam& beam : scene.beams) placed.emplace_back(beam, stage_from_camera);
        return placed;
    }
};

}  // namespace echolux
