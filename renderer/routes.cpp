#include "renderer/routes.h"

#include <map>

#include "core/parallel.h"

namespace echolux {
namespace {

using Kind = SpecularBranch::Kind;

constexpr int survey_rays = 1 << 16;
constexpr size_t least_route_rays = 8;
constexpr size_t max_routes = 24;
constexpr size_t max_turns = 8;

Turn turn_at(const SurfacePoint& point, float index_before, Kind kind, float index_after) {
    const bool is_flat = point.prop->mesh != nullptr && length_squared(point.normal - point.face_normal) < 1e-7F;
    return {point.position, point.face_normal, kind, index_before, index_after, is_flat};
}

bool all_match(std::span<const Turn> a, std::span<const Turn> b) {
    return std::ranges::equal(a, b, [](const Turn& x, const Turn& y) { return x.matches(y); });
}

/// The target's image in the mirrors, as the source sees it. Exact unless the route refracts.
Vec3d unfold(std::span<const Turn> turns, Vec3d target) {
    for (size_t index = turns.size(); index-- > 0;) {
        const Vec3d point = turns[index].point.as<double>();
        if (turns[index].kind == Kind::reflected)
            target = point + reflect(target - point, turns[index].normal.as<double>());
    }
    return target;
}

struct Line {
    Vec3d point, travel;
};

/// Carries a ray through the turns' unbounded planes.
Line propagate(std::span<const Turn> turns, Line ray) {
    for (const Turn& turn : turns) {
        const Vec3d normal = normalized(turn.normal.as<double>());
        ray.point += ray.travel * (dot(turn.point.as<double>() - ray.point, normal) / dot(ray.travel, normal));
        if (turn.kind == Kind::reflected) ray.travel = reflect(ray.travel, normal);
        if (turn.kind == Kind::refracted)
            ray.travel = refract(ray.travel, normal, 1.0 * turn.index_before / turn.index_after);
    }
    return ray;
}

struct Aim {
    Vec3d direction;
    double area_m2_sr;  ///< across the beam at the target, for each steradian at the source
};

/// Newton's method on the direction at the source, to bring the ray onto the target.
std::optional<Aim> aim_through_glass(std::span<const Turn> turns, Vec3d source, Vec3d direction, Vec3d target) {
    constexpr double nudge_rad = 1e-6, longest_step_rad = 0.3;
    for (int step = 0; step < 10; ++step) {
        const Line ray = propagate(turns, {source, direction});
        const Frame at_source(direction), at_target(ray.travel);
        const auto miss = [&](Line line) {
            const Vec3d offset = at_target.to_local(line.point - target), slope = at_target.to_local(line.travel);
            return offset - slope * (offset.z / slope.z);
        };
        const Vec3d here = miss(ray);
        const auto rate = [&](Vec3d side) {
            return (miss(propagate(turns, {source, direction + side * nudge_rad})) - here) / nudge_rad;
        };
        const Vec3d along_x = rate(at_source.x), along_y = rate(at_source.y);
        const double area = cross(along_x, along_y).z;
        if (!std::isnormal(area)) return std::nullopt;
        if (length(here) < 1e-6) return Aim{direction, std::abs(area)};
        const Vec3d change = at_source.from_local({-cross(here, along_y).z / area, -cross(along_x, here).z / area, 0});
        direction = normalized(direction + change * std::min(1.0, longest_step_rad / length(change)));
    }
    return std::nullopt;
}

}  // namespace

bool Turn::matches(const Turn& other) const {
    return is_flat && other.is_flat && kind == other.kind && index_after == other.index_after &&
           length_squared(normal - other.normal) < 1e-8F && std::abs(dot(point - other.point, normal)) < 2e-4F;
}

void shoot_specular(const Tracer& tracer, const Source& source, Vec3 direction, int max_bounces, Random& random,
                    const std::function<void(const SpecularLanding&)>& land) {
    std::vector<Turn> turns;
    follow_specular(
        tracer, tracer.trace({source.position(), direction}), {source.position()}, max_bounces, random,
        [&](const SurfacePoint& surface, const Flight& flight) {
            if (flight.bounces > 1) land({std::span(turns).first(flight.bounces - 1), surface, flight});
        },
        [&](const SurfacePoint& point, const Flight& flight, const SpecularBranch& branch) {
            turns.resize(flight.bounces);
            turns.back() = turn_at(point, flight.index, branch.kind, branch.index);
        });
}

Routes::Routes(const Tracer& tracer, std::span<const Source> sources, int max_bounces, RandomKey key)
    : tracer_(tracer) {
    if (!tracer.has_specular()) return;
    for (size_t index = 0; index < sources.size(); ++index) survey(sources[index], max_bounces, key.with(index));
    std::erase_if(routes_, [](const Route& route) { return route.rays.size() < least_route_rays || route.flux <= 0; });
    std::ranges::stable_sort(routes_, std::greater(), &Route::flux);
    routes_.resize(std::min(routes_.size(), max_routes * sources.size()));

    float total_flux = 0;
    for (const Route& route : routes_) total_flux += route.flux;
    for (Route& route : routes_) {
        route.chance = route.flux / total_flux;
        for (const Vec3 ray : route.rays) route.axis += ray;
        route.axis = normalized(route.axis);
        for (const Vec3 ray : route.rays) route.edge_cosine = std::min(route.edge_cosine, dot(ray, route.axis));
        const float ray_spacing_rad = std::sqrt(route.source->solid_angle_sr() / survey_rays);
        route.edge_cosine =
            std::cos(std::min(pi_f, 1.2F * std::acos(std::max(-1.0F, route.edge_cosine)) + 4 * ray_spacing_rad));
        route.rays = {};
    }
}

void Routes::survey(const Source& source, int max_bounces, RandomKey key) {
    constexpr int block = 1024;
    std::vector<std::vector<Route>> found(survey_rays / block);
    parallel_for(found.size(), [&](size_t index) {
        const Image<float> numbers = sobol_points(key, index * block, block, 2);
        Random random(key.with("roulette").with(index));
        for (int i = 0; i < block; ++i) {
            const Vec3 ray = source.direction(Spin::from(numbers.at(i, 0), numbers.at(i, 1)));
            shoot_specular(tracer_, source, ray, max_bounces, random, [&](const SpecularLanding& landing) {
                if (landing.turns.size() > max_turns || !std::ranges::all_of(landing.turns, &Turn::is_flat)) return;
                const float flux = source.intensity(ray) * source.solid_angle_sr() * landing.flight.share;
                found[index].push_back({&source, {landing.turns.begin(), landing.turns.end()}, {ray}, flux});
            });
        }
    });

    // A faceted shape has thousands of routes. Equal ones have nearly equal sums of normals, so few need comparing.
    std::multimap<float, size_t> by_signature;
    for (std::vector<Route>& rays : found) {
        for (Route& ray : rays) {
            float signature = 0;
            for (const Turn& turn : ray.turns) signature += dot(turn.normal, Vec3{0.31F, 0.52F, 0.79F});
            const auto last = by_signature.upper_bound(signature + 1e-3F);
            const auto known = std::find_if(by_signature.lower_bound(signature - 1e-3F), last, [&](const auto& entry) {
                return all_match(routes_[entry.second].turns, ray.turns);
            });
            if (known == last) {
                by_signature.emplace(signature, routes_.size());
                routes_.push_back(std::move(ray));
            } else {
                routes_[known->second].rays.push_back(ray.rays[0]);
                routes_[known->second].flux += ray.flux;
            }
        }
    }
}

bool Routes::covers(const Source& source, Vec3 direction, std::span<const Turn> turns) const {
    return std::ranges::any_of(routes_, [&](const Route& route) {
        return route.source == &source && dot(direction, route.axis) >= route.edge_cosine &&
               all_match(route.turns, turns);
    });
}

std::optional<Arrival> Routes::shine_on(size_t index, const SurfacePoint& target) const {
    const Route& route = routes_[index];
    const Turn& last = route.turns.back();
    if ((dot(target.position - last.point, last.normal) > 0) != (last.kind == Kind::reflected)) return std::nullopt;

    const Vec3d source = route.source->position().as<double>(), goal = target.position.as<double>();
    const Vec3d to_image = unfold(route.turns, goal) - source;
    std::optional<Aim> aim = Aim{normalized(to_image), length_squared(to_image)};
    if (std::ranges::count(route.turns, Kind::refracted, &Turn::kind) > 0) {
        const bool is_near = dot(aim->direction.as<float>(), route.axis) >= route.edge_cosine;
        aim = aim_through_glass(route.turns, source, is_near ? aim->direction : route.axis.as<double>(), goal);
    }
    if (!aim || !(dot(aim->direction.as<float>(), route.axis) >= route.edge_cosine)) return std::nullopt;

    // The planes have no edges and cast no shadows, so the ray is now traced through the scene itself.
    Ray ray{route.source->position(), aim->direction.as<float>()};
    Flight flight{ray.origin, route.source->intensity(ray.direction)};
    if (flight.share == 0) return std::nullopt;
    for (const Turn& turn : route.turns) {
        const SurfacePoint point = tracer_.trace(ray);
        if (!point || !point.scatterer().is_specular()) return std::nullopt;
        const auto [reflected, transmitted] =
            point.scatterer().branches({point.face_normal, point.to_viewer}, flight.index);
        const std::optional<SpecularBranch> branch = turn.kind == Kind::reflected ? reflected : transmitted;
        if (!branch || !turn.matches(turn_at(point, flight.index, branch->kind, branch->index))) return std::nullopt;
        flight = flight.reaching(point);
        flight.share *= branch->share.of(point.infrared);
        flight.index = branch->index;
        ray = point.ray(branch->travel);
    }
    if (dot(ray.direction, target.face_normal) >= 0 || tracer_.is_blocked(segment(ray.origin, target.lifted())))
        return std::nullopt;
    return Arrival{-ray.direction, static_cast<float>(flight.share / aim->area_m2_sr),
                   flight.reaching(target).optical_m, flight.bounces};
}

std::optional<Arrival> Routes::sample(float uniform, const SurfacePoint& target) const {
    for (size_t index = 0; index < routes_.size(); ++index) {
        uniform -= routes_[index].chance;
        if (uniform >= 0) continue;
        std::optional<Arrival> arrival = shine_on(index, target);
        if (arrival) arrival->irradiance /= routes_[index].chance;
        return arrival;
    }
    return std::nullopt;
}

}  // namespace echolux
