#include "renderer/patches.h"

namespace echolux {
namespace {

constexpr size_t rays_per_batch = 256;
constexpr int most_mirrored_rays = 16;
constexpr float same_facing_cosine = 0.7F;

/// Rays through one pixel. A few go in mirrored pairs, which cancels the slope of the surface; many do better apart.
void add_rays(const Stage& stage, PixelRequest pixel, RandomKey key, std::vector<Ray>& rays,
              std::vector<RandomKey>& keys) {
    const bool is_mirrored = pixel.rays <= most_mirrored_rays;
    const Image<float> points = sobol_points(key, 0, is_mirrored ? pixel.rays / 2 : pixel.rays, 2);
    for (int ray = 0; ray < pixel.rays; ++ray) {
        const int point = is_mirrored ? ray / 2 : ray;
        const double side = is_mirrored && ray % 2 == 1 ? -1 : 1;
        rays.push_back(stage.camera_ray(pixel.x + side * (points.at(point, 0) - 0.5),
                                        pixel.y + side * (points.at(point, 1) - 0.5)));
        keys.push_back(key.with(ray + sobol_dimensions));
    }
}

/// Sorts one pixel's glimpses into patches. It keeps their memory from pixel to pixel.
class PatchSorter {
public:
    PatchSorter(const Stage& stage, const Glimpses& glimpses) : limits_(stage.scene.limits), glimpses_(glimpses) {}

    PixelLight sort(PixelRequest pixel, std::span<const Glimpse> own, uint32_t first_ray) {
        used_ = 0;
        PixelLight light{
            .x = pixel.x, .y = pixel.y, .glimpses = &glimpses_, .own_glimpses = own, .ray_weight = 1.0F / pixel.rays};
        for (const Glimpse& glimpse : own) {
            const bool is_second_half = 2 * (glimpse.ray - first_ray) >= pixel.rays;
            for (const Lobes lobe : {Lobes::base, Lobes::gloss}) {
                if (glimpse.surface.scatterer().has(lobe)) add(glimpse, lobe, is_second_half, light);
            }
        }
        for (size_t index = 0; index < used_; ++index) {
            for (size_t echo = 0; echo < patches_[index].echoes.size(); ++echo) {
                for (const bool is_second_half : {false, true}) {
                    const PathMoments& half = halves_[index][echo][is_second_half ? 1 : 0];
                    if (half.weight() > 0)
                        light.sharp.add(Spectrum::delay(half.mean_m()), half.weight(), is_second_half);
                }
            }
        }
        light.patches = std::span(patches_).first(used_);
        return light;
    }

private:
    void add(const Glimpse& glimpse, Lobes lobe, bool is_second_half, PixelLight& light) {
        const float response = light.ray_weight * glimpse.response(lobe), range_m = glimpse.flight.optical_m;
        if (!(response > 0)) return;
        const size_t index = patch_for(glimpse, lobe);
        Patch& patch = patches_[index];
        patch.glimpses.push_back(&glimpse);
        patch.range.add(range_m, response);
        patch.position_sum += glimpse.surface.position * response;
        patch.normal_sum += glimpse.surface.normal * response;
        for (const Arrival& arrival : glimpses_.arrivals(glimpse)) {
            const float energy = light.ray_weight * glimpse.radiance(arrival, lobe), path_m = range_m + arrival.path_m;
            if (!(energy > 0)) continue;
            if (path_m > limits_.max_path_m) {
                light.lost_energy += energy;
                continue;
            }
            const size_t echo =
                std::ranges::find_if(patch.echoes,
                                     [&](const Patch::Echo& known) {
                                         return known.bounces == arrival.bounces &&
                                                2 * std::abs(known.path.first_m() - path_m) < limits_.bin_width_m;
                                     }) -
                patch.echoes.begin();
            if (echo == patch.echoes.size()) {
                patch.echoes.push_back({arrival.bounces});
                halves_[index].emplace_back();
            }
            patch.echoes[echo].path.add(path_m, energy);
            halves_[index][echo][is_second_half ? 1 : 0].add(path_m, energy);
        }
    }

    size_t patch_for(const Glimpse& glimpse, Lobes lobe) {
        for (size_t index = 0; index < used_; ++index) {
            const Glimpse& first = *patches_[index].glimpses[0];
            if (patches_[index].lobe == lobe && first.surface.prop == glimpse.surface.prop &&
                first.flight.bounces == glimpse.flight.bounces &&
                4 * std::abs(first.flight.optical_m - glimpse.flight.optical_m) < limits_.bin_width_m &&
                dot(first.surface.normal, glimpse.surface.normal) > same_facing_cosine) {
                return index;
            }
        }
        if (used_ == patches_.size()) {
            patches_.emplace_back();
            halves_.emplace_back();
        }
        Patch& patch = patches_[used_];
        patch = {.lobe = lobe, .glimpses = std::move(patch.glimpses), .echoes = std::move(patch.echoes)};
        patch.glimpses.clear();
        patch.echoes.clear();
        halves_[used_].clear();
        return used_++;
    }

    const RenderLimits& limits_;
    const Glimpses& glimpses_;
    std::vector<Patch> patches_;
    std::vector<std::vector<std::array<PathMoments, 2>>> halves_;  // of each patch's echoes, for the estimate of error
    size_t used_ = 0;
};

}  // namespace

const Glimpse& Patch::central() const {
    const Vec3 middle = position_sum / response();
    return **std::ranges::min_element(
        glimpses, {}, [&](const Glimpse* glimpse) { return length_squared(glimpse->surface.position - middle); });
}

std::vector<PixelRequest> row_of_pixels(const Image<uint16_t>& rays, int y) {
    std::vector<PixelRequest> pixels(rays.width());
    for (int x = 0; x < rays.width(); ++x) pixels[x] = {x, y, rays.at(x, y)};
    return pixels;
}

void sample_pixels(const Stage& stage, std::span<const PixelRequest> pixels, RandomKey key,
                   const std::function<void(const PixelLight&)>& receive) {
    Glimpses glimpses(stage);
    PatchSorter sorter(stage, glimpses);
    std::vector<Ray> rays;
    std::vector<RandomKey> keys;
    while (!pixels.empty()) {
        rays.clear();
        keys.clear();
        size_t taken = 0;
        for (; taken < pixels.size() && rays.size() < rays_per_batch; ++taken) {
            add_rays(stage, pixels[taken], key.with(pixels[taken].y * max_image_side_px + pixels[taken].x), rays, keys);
        }
        glimpses.look(rays, keys);
        std::span<const Glimpse> rest = glimpses.all();
        uint32_t first_ray = 0;
        for (const PixelRequest pixel : pixels.first(taken)) {
            const size_t own = std::ranges::lower_bound(rest, first_ray + pixel.rays, {}, &Glimpse::ray) - rest.begin();
            receive(sorter.sort(pixel, rest.first(own), first_ray));
            rest = rest.subspan(own);
            first_ray += pixel.rays;
        }
        pixels = pixels.subspan(taken);
    }
}

size_t append_returns(const Stage& stage, const Patch& patch, Returns& returns) {
    const Glimpse& first = *patch.glimpses[0];
    const Vec3 normal = stage.camera_from_stage.direction(normalized(patch.normal_sum));
    const auto add = [&](float path_m, float spread_m, float energy, float response, int bounces) {
        returns.append({path_m, spread_m, energy, response, patch.range.mean_m(), normal, first.surface.prop->object,
                        first.flight.bounces + bounces, patch.lobe == Lobes::base});
    };

    // Indirect light counts from the straight path to the first emitter. If light came that way, one return serves
    // both.
    const float straight_m = patch.range.mean_m() + stage.straight_path_m(patch.position_sum / patch.response());
    const auto carrier = std::ranges::find_if(patch.echoes, [&](const Patch::Echo& echo) {
        return echo.bounces == 0 && std::abs(echo.path.mean_m() - straight_m) < stage.scene.limits.bin_width_m / 10;
    });
    const size_t index = returns.size();
    if (carrier == patch.echoes.end()) {
        add(straight_m, 2 * patch.range.spread_m(), 0, patch.response(), 0);
    } else {
        add(carrier->path.mean_m(), carrier->path.spread_m(), carrier->path.weight(), patch.response(), 0);
    }
    for (auto echo = patch.echoes.begin(); echo != patch.echoes.end(); ++echo) {
        if (echo != carrier) add(echo->path.mean_m(), echo->path.spread_m(), echo->path.weight(), 0, echo->bounces);
    }
    return index;
}

Launch launch_from(const Glimpse& glimpse, Lobes lobe, float origin_m) {
    return {glimpse.surface, lobe, glimpse.flight.bounces, glimpse.flight.index, glimpse.flight.optical_m, origin_m};
}

}  // namespace echolux
