#include "renderer/labels.h"

#include "core/parallel.h"

namespace echolux {
namespace {

/// Calls `visit(x, y, surface)` for each pixel whose centre ray meets one.
template <typename Visit>
void for_each_seen_surface(const Scenery& scenery, Visit visit) {
    const Lens& lens = scenery.scene.view.lens;
    parallel_for(lens.height, [&](size_t y) {
        std::vector<Ray> rays(lens.width);
        for (int x = 0; x < lens.width; ++x) rays[x] = scenery.camera_ray(x, y);
        std::vector<SurfacePoint> surfaces;
        scenery.tracer.trace(rays, surfaces);
        for (int x = 0; x < lens.width; ++x) {
            if (surfaces[x]) visit(x, static_cast<int>(y), surfaces[x]);
        }
    });
}

}  // namespace

Labels render_labels(const Scenery& scenery) {
    Labels labels = Labels::of_size(scenery.scene.view.lens.width, scenery.scene.view.lens.height);
    for_each_seen_surface(scenery, [&](int x, int y, const SurfacePoint& surface) {
        const auto lights_it = [&](const Source& source) {
            const Arrival arrival = source.shine_on(surface.position);
            return arrival.irradiance > 0 && dot(arrival.to_light, surface.face_normal) > 0 &&
                   (source.position() == Vec3{} ||
                    !scenery.tracer.is_blocked(segment(source.position(), surface.lifted())));
        };
        labels.range_m.at(x, y) = length(surface.position);
        labels.normal.at(x, y) = scenery.camera_from_stage.direction(surface.normal);
        labels.albedo.at(x, y) = surface.infrared;
        labels.object.at(x, y) = surface.prop->object;
        labels.emitter_shadow.at(x, y) = std::ranges::any_of(scenery.sources, lights_it) ? 0 : 1;
        labels.specular.at(x, y) = surface.scatterer().is_specular() ? 1 : 0;
    });
    return labels;
}

Image<Vec2> render_flow(const Scenery& scenery, double time_s) {
    const Scene& scene = scenery.scene;
    const Transform camera_from_world =
        (scene.view.motion.moved_from_placed(0) * scene.view.world_from_camera).inverse();
    std::vector<Transform> reference_camera_from_stage;
    reference_camera_from_stage.reserve(scene.objects.size());
    for (const Object& object : scene.objects) {
        reference_camera_from_stage.push_back(
            camera_from_world * object.motion.moved_from_placed(0) *
            (scenery.stage_from_world * object.motion.moved_from_placed(time_s)).inverse());
    }
    Image<Vec2> flow_px(scene.view.lens.width, scene.view.lens.height);
    for_each_seen_surface(scenery, [&](int x, int y, const SurfacePoint& surface) {
        const Vec3d point = reference_camera_from_stage[surface.prop->object - 1].point(surface.position.as<double>());
        if (point.z <= 0) return;
        const Vec2 there_px = scene.view.lens.project(point);
        flow_px.at(x, y) = {there_px.x - x, there_px.y - y};
    });
    return flow_px;
}

}  // namespace echolux
