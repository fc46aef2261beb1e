#include "renderer/gather.h"

#include <bit>
#include <numeric>
#include <utility>

#include "renderer/irradiance_cells.h"

namespace echolux {
namespace {

constexpr int paths_per_batch = 1024;
/// The Sobol dimensions: the turn and level of the first two directions, the roulette, and the choices of light.
constexpr std::array<int, 2> spin_dimensions{0, 4};
constexpr int cell_dimension = 2, roulette_dimension = 3, light_dimension = 6;
constexpr float survival_per_throughput = 2.5F;
constexpr float pooled_connections = 0.6F;  // of mean brightness, to one shadow ray
constexpr float too_late = std::numeric_limits<float>::infinity();

/// A diffuse base passes its colour on to the returns, so a probe must not depend on it.
float launch_color(const Launch& launch) {
    return launch.lobe == Lobes::base ? 1 : std::max(launch.surface.infrared, 1e-3F);
}

float launch_scale(const Launch& launch, int paths) {
    const float albedo =
        launch.surface.scatterer().albedo(launch.surface.incidence(), launch.lobe).of(launch_color(launch));
    return pi_f * launch.weight / (albedo * paths);
}

/// The samples in Z-order of their first direction, so that each packet of rays is a narrow bundle.
std::vector<uint16_t> bundle(const Image<float>& points) {
    constexpr int side = 16;
    const auto spread = [](float fraction) {
        const int cell = static_cast<int>(fraction * side);
        return (cell & 1) | (cell & 2) << 1 | (cell & 4) << 2 | (cell & 8) << 3;
    };
    const auto cell_of = [&](int sample) { return spread(points.at(sample, 0)) << 1 | spread(points.at(sample, 1)); };
    std::array<uint16_t, side * side> ends{};
    for (int sample = 0; sample < points.width(); ++sample) ++ends[cell_of(sample)];
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    std::vector<uint16_t> order(points.width());
    for (int sample = 0; sample < points.width(); ++sample) order[--ends[cell_of(sample)]] = sample;
    return order;
}

}  // namespace

std::vector<SurfacePoint> feel_around(const Stage& stage, const Launch& launch, int rays, RandomKey key) {
    const SurfacePoint& surface = launch.surface;
    const Image<float> points = sobol_points(key, 0, rays, 2), turns = turns_of(points, 0);
    std::vector<Ray> feelers;
    for (int i = 0; i < rays; ++i) {
        const Vec3 direction =
            surface.scatterer()
                .sample(surface.incidence(), {turns.at(i, 0), turns.at(i, 1), points.at(i, 1)}, launch.lobe)
                .to_light;
        if (dot(direction, surface.face_normal) > 0) feelers.push_back(surface.ray(direction));
    }
    std::vector<SurfacePoint> hits;
    stage.tracer.trace(feelers, hits);
    std::erase_if(hits, std::logical_not());
    return hits;
}

Spin Gatherer::Draws::spin(int sample, int scatterings) {
    if (scatterings >= std::ssize(spin_dimensions)) return Spin::draw(random);
    const Image<float>& turn = turns[scatterings];
    return {turn.at(sample, 0), turn.at(sample, 1), points.at(sample, spin_dimensions[scatterings] + 1)};
}

float Gatherer::gather(std::span<const Launch> launches, int paths, RandomKey key,
                       const std::function<void(std::span<const Deposit>)>& receive) {
    if (launches[0].bounces >= stage_.scene.limits.max_bounces) return 0;
    Random offsets(key.with("offsets"));
    const size_t first_launch = offsets.below(launches.size());
    const size_t first_point = offsets.below(stage_.lit_points.size()) * std::bit_ceil<size_t>(paths);
    float lost = 0;
    for (int first = 0; first < paths; first += paths_per_batch) {
        Draws draws{sobol_points(key, first, std::min(paths_per_batch, paths - first), light_dimension + 1),
                    {},
                    Random(key.with("deep").with(first)),
                    first,
                    paths,
                    first_point + first};
        for (size_t k = 0; k < spin_dimensions.size(); ++k) draws.turns[k] = turns_of(draws.points, spin_dimensions[k]);
        deposits_.clear();
        start_paths(launches, first_launch + first, draws);
        while (!paths_.empty()) {
            reach_surfaces(draws);
            if (cells_ != nullptr) take_from_cells(draws);
            size_t alive = 0;
            for (size_t index = 0; index < paths_.size(); ++index) {
                if (!hits_[index]) continue;
                if (const std::optional<Ray> ray = scatter(paths_[index], hits_[index], draws)) {
                    rays_[alive] = *ray;
                    paths_[alive++] = paths_[index];
                }
            }
            paths_.resize(alive);
            rays_.resize(alive);
        }
        choose_connections(draws);
        settle_shadows();
        for (const Deposit& found : deposits_) lost += found.excess_m == too_late ? found.irradiance : 0;
        std::erase_if(deposits_, [](const Deposit& found) { return found.excess_m == too_late; });
        receive(deposits_);
    }
    return lost;
}

void Gatherer::start_paths(std::span<const Launch> launches, size_t first_launch, Draws& draws) {
    paths_.clear();
    rays_.clear();
    const auto start = [&](int sample) {
        const Launch& launch = launches[launches.size() == 1 ? 0 : (first_launch + sample) % launches.size()];
        return Path{.launch = &launch,
                    .flight = {.from = launch.surface.position, .index = launch.index},
                    .scale = launch_scale(launch, draws.paths),
                    .sample = sample,
                    .lobes = launch.lobe};
    };
    // In the lit points' own order, which keeps the choice among their connections stratified.
    for (int sample = 0; sample < draws.points.width(); ++sample) {
        const Path path = start(sample);
        connect(path, path.launch->surface, launch_color(*path.launch), sample, draws);
    }
    for (const int sample : bundle(draws.points)) {
        Path path = start(sample);
        const Launch& launch = *path.launch;
        const SurfacePoint& surface = launch.surface;
        const auto [direction, weight, density] =
            surface.scatterer().sample(surface.incidence(), draws.spin(sample, 0), launch.lobe);
        path.scale *= weight.of(launch_color(launch));
        path.density = density;
        if (!(path.scale > 0) || dot(direction, surface.face_normal) <= 0) continue;
        paths_.push_back(path);
        rays_.push_back(surface.ray(direction));
    }
}

/// The balance heuristic gives a path's next direction and its lit point each the light that it samples more densely,
/// so bright spots near the emitter come from here, and surfaces nearby from the paths.
void Gatherer::connect(const Path& path, const SurfacePoint& surface, float color, int lit_point, const Draws& draws) {
    const LitPoints::Point& lit = stage_.lit_points[draws.first_lit_point + lit_point];
    if (!lit.surface) return;
    const Vec3 offset = lit.surface.position - surface.position;
    if (dot(offset, lit.surface.face_normal) >= -lit.surface.margin_m || dot(offset, surface.face_normal) <= 0) return;
    const float distance_m = length(offset);
    const Vec3 direction = offset / distance_m;
    const Scatterer::Value here = surface.reflect_from(direction, path.lobes);
    const Scatterer::Value there =
        lit.surface.scatterer().evaluate({lit.surface.normal, -direction}, lit.arrival.to_light);
    const float sr_per_m2 = -dot(direction, lit.surface.face_normal) / square(distance_m);
    const float irradiance = path.weight() * here.reflectance.of(color) * there.reflectance.of(lit.surface.infrared) *
                             lit.arrival.irradiance * sr_per_m2 /
                             (lit.density + here.density * sr_per_m2 / stage_.sources.size());
    if (!(irradiance > 0)) return;
    const float path_m = path.flight.optical_m + path.flight.index * distance_m + lit.arrival.path_m;
    connections_.push_back(
        {deposit(*path.launch, path_m, irradiance, path.flight.bounces + 1, draws.is_second_half(path.sample)),
         segment(surface.lifted(), lit.surface.lifted())});
}

/// Faint connections are not each worth a ray: they pool their light, and one in every so much of it is traced.
void Gatherer::choose_connections(Draws& draws) {
    float total = 0;
    for (const Connection& connection : connections_) total += connection.deposit.irradiance;
    const float worth_a_ray = pooled_connections * total / draws.points.width();
    float pooled = draws.random.uniform() * worth_a_ray;
    for (auto [candidate, ray] : connections_) {
        if (candidate.irradiance < worth_a_ray) {
            pooled += std::exchange(candidate.irradiance, worth_a_ray);
            if (pooled < worth_a_ray) continue;
            pooled -= worth_a_ray;
        }
        in_doubt_.push_back(candidate);
        shadow_rays_.push_back(ray);
    }
    connections_.clear();
}

void Gatherer::reach_surfaces(Draws& draws) {
    stage_.tracer.trace(rays_, hits_);
    for (size_t index = 0; index < paths_.size(); ++index) {
        const SurfacePoint& point = hits_[index];
        if (!point) continue;
        Path& path = paths_[index];
        path.density *= dot(point.face_normal, point.to_viewer) /
                        std::max(length_squared(point.position - path.flight.from), 1e-12F);
        path.flight = path.flight.reaching(point);
        path.lobes = Lobes::both;
        if (!point.scatterer().is_specular()) light(path, point, draws);
    }
}

void Gatherer::take_from_cells(Draws& draws) {
    struct Found {
        size_t path;
        const SurfacePoint* anchor;
        const float* irradiance;
        const std::array<float, IrradianceCells::arrivals_per_draw>* excess_m;
    };
    std::vector<Found> found;
    found.reserve(paths_.size());
    for (size_t index = 0; index < paths_.size(); ++index) {
        const auto* cell =
            hits_[index] ? cells_->find(*paths_[index].launch, paths_[index].flight, hits_[index]) : nullptr;
        if (cell == nullptr) continue;
        const int sample = paths_[index].sample;
        const IrradianceCells::Half& half = cell->halves[draws.is_second_half(sample) ? 1 : 0];
        const auto draw = static_cast<size_t>(draws.points.at(sample, cell_dimension) * IrradianceCells::draws);
        found.push_back({index, &cell->anchor, &half.irradiance, &half.excess_m[draw]});
        // The cells outgrow the processor's cache.
        __builtin_prefetch(found.back().anchor);
        __builtin_prefetch(found.back().irradiance);
        __builtin_prefetch(found.back().excess_m);
    }
    sight_lines_.clear();
    for (const Found& one : found) sight_lines_.push_back(sight_line(hits_[one.path], *one.anchor));
    stage_.tracer.test_blocked(sight_lines_, blocked_);
    for (size_t k = 0; k < found.size(); ++k) {
        if (blocked_[k] != 0) continue;
        Path& path = paths_[found[k].path];
        const SurfacePoint& point = hits_[found[k].path];
        path.lobes = Lobes::gloss;
        const bool is_second_half = draws.is_second_half(path.sample);

        const float albedo = point.scatterer().albedo(point.incidence(), Lobes::base).of(point.infrared);
        const float share = path.weight() * albedo / pi_f * *found[k].irradiance / IrradianceCells::arrivals_per_draw;
        const float path_m = path.flight.optical_m + stage_.straight_path_m(point.position);

        for (const float excess_m : *found[k].excess_m) {
            deposits_.push_back(
                deposit(*path.launch, path_m + excess_m, share, path.flight.bounces + 1, is_second_half));
        }
    }
}

void Gatherer::light(const Path& path, const SurfacePoint& point, Draws& draws) {
    const auto deposit_of = [&](const Arrival& arrival, float weight) {
        const float radiance = arrival.irradiance * point.reflect_from(arrival.to_light).reflectance.of(point.infrared);
        return deposit(*path.launch, path.flight.optical_m + arrival.path_m, weight * radiance * path.weight(),
                       path.flight.bounces + arrival.bounces, draws.is_second_half(path.sample));
    };
    const float choice = draws.points.at(path.sample, light_dimension);
    const size_t sources = stage_.sources.size();
    const Source& source = stage_.sources[static_cast<size_t>(choice * sources)];
    const Arrival straight = source.shine_on(point.position);
    if (straight.irradiance > 0 && dot(straight.to_light, point.face_normal) > 0) {
        const float weight =
            path.density == 0
                ? sources
                : path.density / (path.density / sources + LitPoints::density(source, sources, point, straight));
        in_doubt_.push_back(deposit_of(straight, weight));
        shadow_rays_.push_back(segment(point.lifted(), source.position()));
    }

    const int bounces_left = stage_.scene.limits.max_bounces - path.launch->bounces - path.flight.bounces;
    for (const std::optional<Arrival>& arrival :
         {stage_.routes.sample(choice, point), stage_.caustics.sample(draws.random, point)}) {
        if (arrival && arrival->bounces <= bounces_left) deposits_.push_back(deposit_of(*arrival, 1));
    }
}

std::optional<Ray> Gatherer::scatter(Path& path, const SurfacePoint& point, Draws& draws) {
    const RenderLimits& limits = stage_.scene.limits;
    Flight& flight = path.flight;
    if (path.launch->bounces + flight.bounces >= limits.max_bounces) return std::nullopt;
    if (path.lobes == Lobes::gloss && !point.scatterer().has(Lobes::gloss)) return std::nullopt;
    path.density = 0;
    Vec3 direction;
    if (point.scatterer().is_specular()) {
        const auto [branch, weight] = choose_branch(point, flight.index, draws.random.uniform());
        flight.share *= weight.of(point.infrared) * square(flight.index / branch.index);
        flight.index = branch.index;
        direction = branch.travel;
    } else {
        // Not the path's own lit point: two Sobol sequences, paired in order, would tie it to the first direction.
        connect(path, point, point.infrared, draws.random.below(draws.points.width()), draws);
        const Scatterer::Sample sample =
            point.scatterer().sample(point.incidence(), draws.spin(path.sample, ++path.scatterings), path.lobes);
        flight.share *= dot(sample.to_light, point.face_normal) > 0 ? sample.weight.of(point.infrared) : 0;
        direction = sample.to_light;
        path.density = sample.density;
    }
    // One stratified number decides a path's whole length: it lives while that is under its throughput. Paths that
    // are already too late go on, thinned, only to tell how much light was lost.
    const float ceiling = path.launch->range_m + flight.optical_m > limits.max_path_m ? 0.9F : 1;
    path.survival = std::min(ceiling * path.survival, survival_per_throughput * flight.share * square(flight.index));
    if (!(draws.points.at(path.sample, roulette_dimension) < path.survival)) return std::nullopt;
    return point.ray(direction);
}

void Gatherer::settle_shadows() {
    stage_.tracer.test_blocked(shadow_rays_, blocked_);
    for (size_t index = 0; index < in_doubt_.size(); ++index) {
        if (blocked_[index] == 0) deposits_.push_back(in_doubt_[index]);
    }
    in_doubt_.clear();
    shadow_rays_.clear();
}

Deposit Gatherer::deposit(const Launch& launch, float path_m, float irradiance, int bounces,
                          bool is_second_half) const {
    const bool is_in_time = launch.range_m + path_m <= stage_.scene.limits.max_path_m;
    return {is_in_time ? path_m - launch.origin_m : too_late, irradiance, bounces > 1, is_second_half};
}

}  // namespace echolux
