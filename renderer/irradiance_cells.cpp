#include "renderer/irradiance_cells.h"

#include <bit>
#include <numeric>
#include <unordered_map>

#include "core/parallel.h"

namespace echolux {
namespace {

constexpr double size_per_distance = 0.1;     // of the median distance from a probe to what it sees
constexpr float least_distance_cells = 2.5F;  // nearer than this, a cell's blur would show
constexpr int least_paths_per_seed = 8;
constexpr size_t least_seeds = 2;
/// Seeds follow the effort, not the pixels: more would only add cells that few paths reach.
constexpr double seeds_per_effort = 2e5, most_seeds = 1 << 20;
constexpr int bounces_at_cell = 2;

struct Seed {
    SurfacePoint surface;
    Flight flight;
};

/// Where rays from the probes land.
std::vector<Seed> sow(const Stage& stage, std::span<const Launch> probes, std::span<const float> importance,
                      double count, RandomKey key) {
    const double total = std::accumulate(importance.begin(), importance.end(), 0.0);
    std::vector<std::vector<Seed>> by_probe(probes.size());
    parallel_for(probes.size(), [&](size_t probe) {
        const int rays = static_cast<int>(count * importance[probe] / total + Random(key.with(probe)).uniform());
        const Flight flight{.from = probes[probe].surface.position, .index = probes[probe].index};
        for (const SurfacePoint& hit : feel_around(stage, probes[probe], rays, key.with(probe)))
            by_probe[probe].push_back({hit, flight.reaching(hit)});
    });
    std::vector<Seed> seeds;
    for (const std::vector<Seed>& some : by_probe) seeds.insert(seeds.end(), some.begin(), some.end());
    return seeds;
}

/// `offset` is uniform: quantiles at fixed places would all cut the tail at the same delay, and bias low frequencies.
IrradianceCells::Half summarise(std::span<Deposit> deposits, double offset) {
    std::ranges::sort(deposits, {}, &Deposit::excess_m);
    constexpr int draws = IrradianceCells::draws, quantiles = IrradianceCells::arrivals_per_draw * draws;
    double total = 0;
    for (const Deposit& deposit : deposits) total += deposit.irradiance;
    IrradianceCells::Half half{static_cast<float>(total)};
    double before = 0;
    int quantile = 0;
    for (const Deposit& deposit : deposits) {
        before += deposit.irradiance;
        for (; quantile < quantiles && (quantile + offset) * total <= before * quantiles; ++quantile) {
            half.excess_m[quantile % draws][quantile / draws] = deposit.excess_m;
        }
    }
    return half;
}

}  // namespace

IrradianceCells::IrradianceCells(const Stage& stage, std::span<const Launch> probes, std::span<const float> importance,
                                 double paths, double effort, RandomKey key, const ProgressListener& listener)
    : stage_(stage) {
    if (stage.scene.limits.max_bounces <= bounces_at_cell || paths < 1) return;
    const double seed_count =
        std::min({paths / least_paths_per_seed, seeds_per_effort * std::max(effort, 1.0), most_seeds});
    paths_per_seed_ = 2 * std::lrint(paths / seed_count / 2);
    std::vector<Seed> seeds = sow(stage, probes, importance, seed_count, key.with("seeds"));
    if (seeds.empty()) return;
    std::vector<float> distances_m(seeds.size());
    std::ranges::transform(seeds, distances_m.begin(), [](const Seed& seed) { return seed.flight.optical_m; });
    const auto median = distances_m.begin() + distances_m.size() / 2;
    std::ranges::nth_element(distances_m, median);
    size_m_ = std::max(1e-4, *median * size_per_distance * std::min(std::pow(effort, -0.25), 2.0));

    std::vector<std::vector<SurfacePoint>> members;
    std::unordered_map<uint64_t, size_t> by_address;
    for (const Seed& seed : seeds) {
        if (!can_serve(bounces_at_cell, seed.flight, seed.surface)) continue;
        const auto [entry, is_new] = by_address.try_emplace(address(seed.surface), members.size());
        if (is_new) members.emplace_back();
        members[entry->second].push_back(seed.surface);
    }
    seeds = {};
    std::erase_if(members, [](const auto& cell) { return cell.size() < least_seeds; });
    slots_.resize(std::bit_ceil(2 * members.size() + 1));
    for (int cell = 0; cell < std::ssize(members); ++cell) {
        const uint64_t place = address(members[cell][0]);
        slots_[slot_of(place)] = {place, cell};
        paths_ += members[cell].size() * paths_per_seed_;
    }

    cells_.resize(members.size());
    Progress progress(listener, "later light", members.size());
    constexpr size_t cells_per_task = 32;
    parallel_for((members.size() + cells_per_task - 1) / cells_per_task, [&](size_t task) {
        Gatherer gatherer(stage);
        for (size_t cell = task * cells_per_task; cell < std::min(members.size(), (task + 1) * cells_per_task);
             ++cell) {
            cells_[cell] = fill(gatherer, members[cell], key.with(cell));
            progress.advance();
        }
    });
}

IrradianceCells::Cell IrradianceCells::fill(Gatherer& gatherer, std::span<const SurfacePoint> seeds,
                                            RandomKey key) const {
    Vec3 middle;
    for (const SurfacePoint& seed : seeds) middle += seed.position / seeds.size();
    Cell cell{*std::ranges::min_element(
        seeds, {}, [&](const SurfacePoint& seed) { return length_squared(seed.position - middle); })};
    std::vector<Launch> launches;
    for (SurfacePoint seed : seeds) {
        if (seed.position != cell.anchor.position && stage_.tracer.is_blocked(sight_line(seed, cell.anchor))) continue;
        seed.to_viewer = seed.normal;  // a base lobe's light is the same from all sides
        launches.push_back({seed, Lobes::base, bounces_at_cell, 1, 0, stage_.straight_path_m(seed.position)});
    }
    // Each half has seeds of its own, since where they fell in the cell is part of the noise.
    for (const size_t half : {0, 1}) {
        std::vector<Launch> own;
        for (size_t index = half % launches.size(); index < launches.size(); index += 2) own.push_back(launches[index]);
        std::vector<Deposit> found;
        const float lost = gatherer.gather(
            own, seeds.size() * paths_per_seed_ / 2, key.with(half),
            [&](std::span<const Deposit> deposits) { found.insert(found.end(), deposits.begin(), deposits.end()); });
        found.push_back({.excess_m = std::numeric_limits<float>::infinity(), .irradiance = lost});
        cell.halves[half] = summarise(found, Random(key.with("quantiles").with(half)).uniform(0, 1));
    }
    return cell;
}

/// Under a bounce limit, a cell's light is right only for paths that come to it with as many bounces left.
bool IrradianceCells::can_serve(int bounces, const Flight& flight, const SurfacePoint& point) const {
    return flight.optical_m > least_distance_cells * size_m_ && flight.index == 1 &&
           point.scatterer().has(Lobes::base) &&
           (bounces == bounces_at_cell || stage_.scene.limits.max_bounces == RenderLimits::no_bounce_limit);
}

uint64_t IrradianceCells::address(const SurfacePoint& point) const {
    uint64_t bits = 0;
    const Vec3 place = point.position / size_m_, facing = point.normal * 1.3F;
    for (const float coordinate : {place.x, place.y, place.z}) bits = bits << 19 | (std::llrint(coordinate) & 0x7ffff);
    for (const float component : {facing.x, facing.y, facing.z}) bits = bits << 2 | (std::llrint(component) + 1);
    return bits;
}

size_t IrradianceCells::slot_of(uint64_t address) const {
    size_t slot = mix_bits(address) & (slots_.size() - 1);
    while (slots_[slot].cell >= 0 && slots_[slot].address != address) slot = (slot + 1) & (slots_.size() - 1);
    return slot;
}

const IrradianceCells::Cell* IrradianceCells::find(const Launch& launch, const Flight& flight,
                                                   const SurfacePoint& point) const {
    if (cells_.empty() || !can_serve(launch.bounces + flight.bounces, flight, point)) return nullptr;
    const int cell = slots_[slot_of(address(point))].cell;
    return cell < 0 ? nullptr : &cells_[cell];
}

}  // namespace echolux
