#include "renderer/color/facet_light.h"

#include "renderer/color/color_path.h"

namespace echolux {
namespace {

/// How a sight's surface reflects light from one direction to each node.
struct Reflection {
    float base = 0;
    std::array<Tint, GlossNodes::most> gloss;
    float density = 0;  ///< of that direction, where the node to sample for is drawn evenly
};

class Viewpoints {
public:
    Viewpoints(const Sight& sight, const GlossNodes& nodes, Vec2 step)
        : point_(sight.point), count_(point_.scatterer().has(Lobes::gloss) ? nodes.count() : 1) {
        for (int node = 0; node < count_; ++node) {
            const Vec3 offset_m = sight.baselines.offset_m({nodes.step(node).x - step.x, nodes.step(node).y - step.y});
            at_[node] = {point_.normal, normalized(point_.to_viewer * sight.distance_m + offset_m)};
        }
    }

    Vec3 sample(Vec2 turn, Random& random) const {
        return point_.scatterer().sample(at_[random.below(count_)], Spin::from(turn.x, turn.y)).to_light;
    }

    Reflection reflect_from(Vec3 to_light) const {
        Reflection reflection;
        if (!(dot(to_light, point_.face_normal) > 0)) return reflection;
        const bool has_base = point_.scatterer().has(Lobes::base);
        for (int node = 0; node < count_; ++node) {
            const auto [reflectance, density] = point_.scatterer().evaluate(at_[node], to_light);
            if (has_base) reflection.base += reflectance.colored / count_;
            reflection.gloss[node] = has_base ? Tint{0, reflectance.white} : reflectance;
            reflection.density += density / count_;
        }
        return reflection;
    }

private:
    const SurfacePoint& point_;
    int count_;
    std::array<Incidence, GlossNodes::most> at_;
};

}  // namespace

void append_facet_light(const Scenery& scenery, const Lamps& lamps, const GlossNodes& nodes,
                        std::span<const Sight> sights, Vec2 step, int paths, RandomKey key,
                        std::vector<Shading::Part>& parts) {
    const size_t first = parts.size();
    const bool has_gloss = sights[0].scatters() && sights[0].point.scatterer().has(Lobes::gloss);
    parts.resize(first + Shading::first_gloss + (has_gloss ? nodes.count() : 0));
    if (!sights[0].scatters() || sights[0].turns >= scenery.scene.limits.max_bounces) return;

    const std::span<Shading::Part> sums = std::span(parts).subspan(first);
    const Image<float> points = sobol_points(key, 0, paths, sobol_dimensions);
    Random random(key);
    for (int path = 0; path < paths; ++path) {
        const Sight& sight = sights[path % sights.size()];
        const SurfacePoint& point = sight.point;
        const Viewpoints viewpoints(sight, nodes, step);
        const Vec3 gloss_color = point.scatterer().has(Lobes::base) ? Vec3{} : point.rgb();
        std::array<Vec3, Shading::most_parts> found;
        const auto add = [&](Shading::PartName base, const Reflection& reflection, Vec3 light) {
            found[base] = sight.tint * light * reflection.base;
            for (size_t part = Shading::first_gloss; part < sums.size(); ++part)
                found[part] += sight.tint * light * reflection.gloss[part - Shading::first_gloss].of(gloss_color);
        };
        PathNumbers numbers(points, path, random);
        const Vec3 to_light = viewpoints.sample(numbers.pair(), random);
        if (const auto lamp = find_lamp(scenery, lamps, point, numbers)) {
            const Reflection reflection = viewpoints.reflect_from(lamp->shadow_ray.direction);
            add(Shading::lamp_light, reflection, lamp->irradiance * weigh(lamp->density, reflection.density));
        }
        if (const Reflection reflection = viewpoints.reflect_from(to_light); reflection.density > 0) {
            const Ray ray = point.ray(to_light);
            const Vec3 radiance = trace_color(scenery, lamps, ray, scenery.tracer.trace(ray),
                                              {sight.turns + 1, reflection.density, sight.index}, numbers);
            add(Shading::bounced_light, reflection, radiance / reflection.density);
        }
        for (size_t part = 0; part < sums.size(); ++part) {
            sums[part].radiance += found[part] / paths;
            sums[part].variance += square(luminance(found[part])) / paths;
        }
    }
    if (paths == 1) return;  // which is taken to be as uncertain as it is bright
    for (auto& [radiance, variance] : sums)
        variance = std::max(0.0F, variance - square(luminance(radiance))) / (paths - 1);
}

}  // namespace echolux
