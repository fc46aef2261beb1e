#include "renderer/color.h"

#include "core/parallel.h"
#include "renderer/lamps.h"

namespace echolux {
namespace {

/// A path's first numbers are Sobol's, and the rest independent.
class PathNumbers {
public:
    PathNumbers(const Image<float>& points, int sample, int used, Random& random)
        : points_(points), sample_(sample), used_(used), random_(random) {}

    float next() { return used_ < points_.height() ? points_.at(sample_, used_++) : random_.uniform(); }
    Vec2 pair() {
        const float first = next();
        return {first, next()};
    }

private:
    const Image<float>& points_;
    int sample_, used_;
    Random& random_;
};

/// The power heuristic's weight for the way whose density is `own`.
float weigh(float own, float other) { return own > 0 ? 1 / (1 + square(other / own)) : 1; }

Vec3 lamp_light(const Stage& stage, const Lamps& lamps, const SurfacePoint& point, Vec3 color, PathNumbers& numbers) {
    const Vec2 place = numbers.pair();
    const Lamps::Sample lamp = lamps.sample(point.lifted(), numbers.next(), place);
    if (lamp.density == 0) return {};
    const Scatterer::Value value = point.reflect_from(lamp.shadow_ray.direction);
    if (value.density == 0 || stage.tracer.is_blocked(lamp.shadow_ray)) return {};
    return value.reflectance.of(color) * lamp.irradiance * weigh(lamp.density, value.density);
}

Vec3 trace_color(const Stage& stage, const Lamps& lamps, Ray ray, SurfacePoint point, PathNumbers numbers) {
    Vec3 radiance, throughput{1, 1, 1};
    float index = 1, density = 0;  // 0 after the lens or a specular surface, from which no lamp is sampled
    for (int bounces = 1;; ++bounces) {
        const Lamps::Glow glow = lamps.glow(ray, point);
        radiance += throughput * glow.radiance * weigh(density, glow.density);
        if (!point || bounces > stage.scene.limits.max_bounces) return radiance;

        const Vec3 color = point.rgb();
        if (point.scatterer().is_specular()) {
            const auto [branch, weight] = choose_branch(point, index, numbers.next());
            throughput = throughput * weight.of(color) * square(index / branch.index);
            index = branch.index;
            density = 0;
            ray = point.ray(branch.travel);
        } else {
            radiance += throughput * lamp_light(stage, lamps, point, color, numbers);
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
        point = stage.tracer.trace(ray);
    }
}

}  // namespace

Image<Vec3> render_color(const Stage& stage, int paths_per_pixel, RandomKey key, const ProgressListener& listener) {
    const Lamps lamps(stage);
    Image<Vec3> image(stage.scene.view.lens.width, stage.scene.view.lens.height);
    Progress progress(listener, "colour", image.height());
    parallel_for(image.height(), [&](size_t y) {
        std::vector<Ray> rays(paths_per_pixel);
        std::vector<SurfacePoint> points;
        for (int x = 0; x < image.width(); ++x) {
            const RandomKey pixel = key.with(y * image.width() + x);
            const Image<float> numbers = sobol_points(pixel, 0, paths_per_pixel, sobol_dimensions);
            Random random(pixel);
            for (int i = 0; i < paths_per_pixel; ++i)
                rays[i] = stage.camera_ray(x - 0.5 + numbers.at(i, 0), y - 0.5 + numbers.at(i, 1));
            stage.tracer.trace(rays, points);
            Vec3d sum;
            for (int i = 0; i < paths_per_pixel; ++i)
                sum += trace_color(stage, lamps, rays[i], points[i], {numbers, i, 2, random}).as<double>();
            image.at(x, y) = (sum / paths_per_pixel).as<float>();
        }
        progress.advance();
    });
    return image;
}

}  // namespace echolux
