#pragma once

#include "renderer/color/lamps.h"

namespace echolux {

/// The numbers of one path: the first are a column of Sobol points, and the rest independent.
class PathNumbers {
public:
    PathNumbers(const Image<float>& points, int path, Random& random) : points_(points), path_(path), random_(random) {}

    float next() { return used_ < points_.height() ? points_.at(path_, used_++) : random_.uniform(); }
    Vec2 pair() {
        const float first = next();
        return {first, next()};
    }

private:
    const Image<float>& points_;
    int path_, used_ = 0;
    Random& random_;
};

/// The power heuristic's weight for the way whose density is `own`.
inline float weigh(float own, float other) { return own > 0 ? 1 / (1 + square(other / own)) : 1; }

/// How a path came to a ray.
struct PathStart {
    int bounces = 0;
    float density = 0;  ///< of the ray's direction; 0 after the lens or a mirror, from which no lamp is sampled
    float index = 1;    ///< of the medium
};

/// One path's estimate of the steady RGB radiance that comes back along `ray`, which meets `point`.
Vec3 trace_color(const Scenery& scenery, const Lamps& lamps, Ray ray, SurfacePoint point, PathStart start,
                 PathNumbers& numbers);

/// A lamp that lights the point, if the one that is drawn does.
std::optional<Lamps::Sample> find_lamp(const Scenery& scenery, const Lamps& lamps, const SurfacePoint& point,
                                       PathNumbers& numbers);

}  // namespace echolux
