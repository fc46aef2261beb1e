#include "renderer/color/color_path.h"

#include "renderer/specular.h"

namespace echolux {

std::optional<Lamps::Sample> find_lamp(const Scenery& scenery, const Lamps& lamps, const SurfacePoint& point,
                                       PathNumbers& numbers) {
    const Vec2 place = numbers.pair();
    const Lamps::Sample lamp = lamps.sample(point.lifted(), numbers.next(), place);
    const bool is_lit = lamp.density > 0 && dot(lamp.shadow_ray.direction, point.face_normal) > 0 &&
                        !scenery.tracer.is_blocked(lamp.shadow_ray);
    return is_lit ? std::optional(lamp) : std::nullopt;
}

Vec3 trace_color(const Scenery& scenery, const Lamps& lamps, Ray ray, SurfacePoint point, PathStart start,
                 PathNumbers& numbers) {
    Vec3 radiance, throughput{1, 1, 1};
    auto& [bounces, density, index] = start;
    while (true) {
        const Lamps::Glow glow = lamps.glow(ray, point);
        radiance += throughput * glow.radiance * weigh(density, glow.density);
        if (!point || ++bounces > scenery.scene.limits.max_bounces) return radiance;

        const Vec3 color = point.rgb();
        if (point.scatterer().is_specular()) {
            const auto [branch, weight] = choose_branch(point, index, numbers.next());
            throughput = throughput * weight.of(color) * square(index / branch.index);
            index = branch.index;
            density = 0;
            ray = point.ray(branch.travel);
        } else {
            if (const auto lamp = find_lamp(scenery, lamps, point, numbers)) {
                const Scatterer::Value value = point.reflect_from(lamp->shadow_ray.direction);
                radiance +=
                    throughput * value.reflectance.of(color) * lamp->irradiance * weigh(lamp->density, value.density);
            }
            const Vec2 turn = numbers.pair();
            const Scatterer::Sample sample = point.scatterer().sample(point.incidence(), Spin::from(turn.x, turn.y));
            if (dot(sample.to_light, point.face_normal) <= 0) return radiance;
            throughput = throughput * sample.weight.of(color);
            density = sample.density;
            ray = point.ray(sample.to_light);
        }
        const float survival = std::min(1.0F, 2 * max_magnitude(throughput) * square(index));
        if (!(numbers.next() < survival)) return radiance;
        throughput = throughput / survival;
        point = scenery.tracer.trace(ray);
    }
}

}  // namespace echolux
