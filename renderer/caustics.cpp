#include "renderer/caustics.h"

#include <bit>
#include <numeric>

#include "core/parallel.h"

namespace echolux {
namespace {

constexpr int grid_side = 256;  // cells over a beam's turn and level
constexpr double default_rays = 2e5, max_rays = 4e6;
constexpr double radius_per_path = 0.008;
constexpr size_t photons_read_per_bucket = 12;

}  // namespace

Caustics::Caustics(const Tracer& tracer, std::span<const Source> sources, const Routes& routes, int max_bounces,
                   double effort, RandomKey key)
    : tracer_(tracer) {
    if (!tracer.has_specular()) return;
    effort = std::min(effort, max_rays / default_rays);
    for (size_t index = 0; index < sources.size(); ++index) {
        shoot(sources[index], routes, max_bounces, effort / sources.size(), key.with(index));
    }
    if (photons_.empty()) return;

    double flux = 0, moment = 0;
    for (const Photon& photon : photons_) {
        flux += photon.flux;
        moment += photon.flux * photon.path_m;
    }
    radius_m_ = radius_per_path * moment / flux * std::pow(effort, -1.0 / 6);
    first_in_bucket_.assign(std::bit_ceil(2 * photons_.size()) + 1, 0);
    for (const Photon& photon : photons_) ++first_in_bucket_[bucket_of(photon.position)];
    std::partial_sum(first_in_bucket_.begin(), first_in_bucket_.end(), first_in_bucket_.begin());
    std::vector<Photon> sorted(photons_.size());
    for (const Photon& photon : photons_) sorted[--first_in_bucket_[bucket_of(photon.position)]] = photon;
    photons_ = std::move(sorted);
}

void Caustics::shoot(const Source& source, const Routes& routes, int max_bounces, double effort, RandomKey key) {
    const auto shoot_cell = [&](int column, int row, int rays, RandomKey pass, std::vector<Photon>& photons) {
        const RandomKey cell = pass.with(row * grid_side + column);
        const Image<float> numbers = sobol_points(cell, 0, rays, 2);
        Random random(cell);
        for (int i = 0; i < rays; ++i) {
            const Vec3 ray = source.direction(
                Spin::from((column + numbers.at(i, 0)) / grid_side, (row + numbers.at(i, 1)) / grid_side));
            const float flux = source.intensity(ray) * source.solid_angle_sr() / (square(1.0F * grid_side) * rays);
            if (flux == 0) continue;
            shoot_specular(tracer_, source, ray, max_bounces, random, [&](const SpecularLanding& landing) {
                if (routes.covers(source, ray, landing.turns)) return;
                const auto& [turns, surface, flight] = landing;
                photons.push_back({surface.position, surface.face_normal, surface.to_viewer, flux * flight.share,
                                   flight.optical_m, flight.index, flight.bounces - 1});
            });
        }
    };

    // Curved mirrors fill little of the beam, so a first pass finds the cells that deserve many rays.
    Image<uint8_t> casts(grid_side, grid_side);
    parallel_for(grid_side, [&](size_t row) {
        for (int column = 0; column < grid_side; ++column) {
            std::vector<Photon> photons;
            shoot_cell(column, row, 1, key.with("survey"), photons);
            casts.at(column, row) = photons.empty() ? 0 : 1;
        }
    });
    const auto casting_cells = static_cast<double>(std::ranges::count(casts.values(), 1));
    if (casting_cells == 0) return;
    const int many_rays = static_cast<int>(std::clamp(effort * default_rays / casting_cells, 1.0, 1 + 64 * effort));
    const auto is_near_caster = [&](int column, int row) {
        const auto cast = [&](int x, int y) {
            return casts.at((x + grid_side) % grid_side, std::clamp(y, 0, grid_side - 1));
        };
        return cast(column, row) + cast(column - 1, row) + cast(column + 1, row) + cast(column, row - 1) +
                   cast(column, row + 1) >
               0;
    };
    std::vector<std::vector<Photon>> rows(grid_side);
    parallel_for(grid_side, [&](size_t row) {
        for (int column = 0; column < grid_side; ++column)
            shoot_cell(column, row, is_near_caster(column, row) ? many_rays : 1, key, rows[row]);
    });
    for (const std::vector<Photon>& row : rows) photons_.insert(photons_.end(), row.begin(), row.end());
}

size_t Caustics::bucket_of(Vec3 position) const {
    const auto cell = [&](float coordinate_m) {
        return static_cast<uint64_t>(std::llrint(coordinate_m / (2 * radius_m_)));
    };
    return mix_bits(cell(position.x) + (cell(position.y) << 21) + (cell(position.z) << 42)) &
           (first_in_bucket_.size() - 2);
}

std::optional<Arrival> Caustics::sample(Random& random, const SurfacePoint& target) const {
    if (empty()) return std::nullopt;
    const Photon* chosen = nullptr;
    float flux = 0;
    std::array<size_t, 8> buckets{};
    for (int corner = 0; corner < 8; ++corner) {
        const auto side = [&](int bit) { return (corner & bit) != 0 ? radius_m_ : -radius_m_; };
        const size_t bucket = buckets[corner] = bucket_of(target.position + Vec3{side(1), side(2), side(4)});
        const size_t first = first_in_bucket_[bucket], end = first_in_bucket_[bucket + 1];
        if (first == end || std::count(buckets.begin(), buckets.begin() + corner, bucket) > 0) continue;
        const size_t stride = 1 + (end - first) / photons_read_per_bucket;  // a focus holds thousands
        for (size_t index = first + random.below(stride); index < end; index += stride) {
            const Photon& photon = photons_[index];
            const Vec3 offset = photon.position - target.position;
            const float kernel = 1 - length_squared(offset) / square(radius_m_);
            if (kernel <= 0 || dot(photon.normal, target.face_normal) < 0.8F ||
                std::abs(dot(offset, target.face_normal)) > radius_m_ / 4)
                continue;
            const float share = photon.flux * kernel * stride;
            flux += share;
            if (random.uniform() * flux < share) chosen = &photon;
        }
    }
    if (chosen == nullptr) return std::nullopt;
    const float cosine = dot(chosen->to_light, target.face_normal);
    const Vec3 lift =
        target.face_normal * (radius_m_ / 4);  // over the bulge of a curved surface, but not through a wall
    if (cosine < 0.01F || tracer_.is_blocked(segment(target.position + lift, chosen->position + lift)))
        return std::nullopt;
    const float path_m = chosen->path_m + chosen->index * dot(chosen->position - target.position, chosen->to_light);
    return Arrival{chosen->to_light, 2 * flux / (pi_f * square(radius_m_) * cosine), path_m, chosen->bounces};
}

}  // namespace echolux
