#include "renderer/color/facet_light.h"

#include <utility>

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

/// Sums one layer of one facet, path by path.
class Tally {
public:
    Tally(Shading::Layer& layer, int paths) : layer_(layer), first_(layer.values.size()), paths_(paths) {
        layer.values.resize(first_ + layer.width);
    }

    void add(int place, Vec3 radiance) {
        layer_.values[first_ + place] += radiance / paths_;
        path_ += luminance(radiance) / layer_.width;
    }
    void end_path() {
        sum_ += path_;
        squares_ += square(std::exchange(path_, 0));
    }
    /// One path is taken to be as uncertain as it is bright.
    void finish() {
        const double spread = paths_ > 1 ? std::max(0.0, squares_ - square(sum_) / paths_) / (paths_ - 1) : squares_;
        layer_.level.push_back(sum_ / paths_);
        layer_.variance.push_back(spread / paths_);
    }

private:
    Shading::Layer& layer_;
    size_t first_;
    int paths_;
    double path_ = 0, sum_ = 0, squares_ = 0;
};

}  // namespace

void append_facet_light(const Scenery& scenery, const Lamps& lamps, const GlossNodes& nodes,
                        std::span<const Sight> sights, Vec2 step, int paths, RandomKey key,
                        std::array<Shading::Layer, Shading::layer_count>& layers) {
    std::array tallies{Tally(layers[0], paths), Tally(layers[1], paths), Tally(layers[2], paths)};
    const bool is_lit = sights[0].scatters() && sights[0].turns < scenery.scene.limits.max_bounces;
    const Image<float> points = is_lit ? sobol_points(key, 0, paths, sobol_dimensions) : Image<float>();
    Random random(key);
    for (int path = 0; path < points.width(); ++path) {
        const Sight& sight = sights[path % sights.size()];
        const SurfacePoint& point = sight.point;
        const Viewpoints viewpoints(sight, nodes, step);
        const auto add = [&](Shading::LayerName layer, const Reflection& reflection, Vec3 light) {
            tallies[layer].add(0, sight.tint * light * reflection.base);
            if (!point.scatterer().has(Lobes::gloss)) return;
            const Vec3 color = point.scatterer().has(Lobes::base) ? Vec3{} : point.rgb();
            for (int node = 0; node < nodes.count(); ++node)
                tallies[Shading::gloss].add(node, sight.tint * light * reflection.gloss[node].of(color));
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
        std::ranges::for_each(tallies, &Tally::end_path);
    }
    std::ranges::for_each(tallies, &Tally::finish);
}

}  // namespace echolux
