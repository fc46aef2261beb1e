#include "renderer/subpixels.h"

#include <bit>

#include "core/parallel.h"
#include "renderer/glimpses.h"
#include "renderer/spectrum.h"

namespace echolux {
namespace {

/// Sharp light on a lattice of image points, with a guess at the indirect light so that shadows are not void.
Image<Spectrum> survey(const Stage& stage, int columns, int rows, float offset_px, RandomKey key) {
    constexpr float indirect_share = 0.3F;
    Image<Spectrum> lattice(columns, rows);
    parallel_for(rows, [&](size_t row) {
        std::vector<Ray> rays;
        std::vector<RandomKey> keys;
        for (int column = 0; column < columns; ++column) {
            rays.push_back(stage.camera_ray(column + offset_px, row + offset_px));
            keys.push_back(key.with(row * columns + column));
        }
        Glimpses glimpses(stage);
        glimpses.look(rays, keys);
        for (const Glimpse& glimpse : glimpses.all()) {
            Spectrum& light = lattice.at(glimpse.ray, row);
            light.total += indirect_share * glimpse.response(Lobes::base) / square(glimpse.flight.optical_m);
            for (const Arrival& arrival : glimpses.arrivals(glimpse)) {
                light.add(Spectrum::delay(glimpse.flight.optical_m + arrival.path_m),
                          glimpse.radiance(arrival, Lobes::both));
            }
        }
    });
    return lattice;
}

/// How far the mean of two opposite corners is from the centre, in units of the error aimed for. It is 0 wherever
/// light changes evenly across the pixel, which mirrored pairs of rays integrate exactly.
float bend(const Spectrum& center, const Spectrum& corner, const Spectrum& opposite) {
    constexpr float amplitude_weight = 0.1F;  // brightness shifts range only by shifting the share of multipath
    Spectrum mean = center, change = center;
    change.add(corner, -0.5F);
    change.add(opposite, -0.5F);
    mean.add(change, -0.5F);
    if (mean.total <= 0) return 0;
    float worst = 0;
    for (int f = 0; f < Spectrum::frequencies; ++f) {
        const std::complex<float> relative = change.phasors[f] / mean.total;
        const float turn_rad = std::abs((relative * std::conj(mean.phasors[f]) / mean.total).imag());
        const float error_rad = turn_rad + amplitude_weight * std::sqrt(std::norm(relative));
        worst = std::max(worst, error_rad * Spectrum::mm_per_rad(f) / Spectrum::default_error_mm[f]);
    }
    return worst;
}

}  // namespace

Image<uint16_t> plan_subpixels(const Stage& stage, double effort, RandomKey key) {
    const int width = stage.scene.view.lens.width, height = stage.scene.view.lens.height;
    const Image<Spectrum> centers = survey(stage, width, height, 0, key.with("centres"));
    const Image<Spectrum> corners = survey(stage, width + 1, height + 1, -0.5F, key.with("corners"));
    Image<float> bends(width, height);
    parallel_for(height, [&](size_t y) {
        for (int x = 0; x < width; ++x) {
            bends.at(x, y) = std::max(bend(centers.at(x, y), corners.at(x, y), corners.at(x + 1, y + 1)),
                                      bend(centers.at(x, y), corners.at(x + 1, y), corners.at(x, y + 1)));
        }
    });

    // Along an edge, stratified error falls as count^(-3/4), and the least total error then needs count ~ bend^(4/7).
    constexpr float rays_per_unit_bend = 24, neighbour_weight = 0.02F;
    const auto scale = static_cast<float>(std::pow(effort, 2.0 / 3));
    Image<uint16_t> counts(width, height);
    parallel_for(height, [&](size_t row) {
        const int y = static_cast<int>(row);
        for (int x = 0; x < width; ++x) {
            // A sliver can slip between one pixel's five rays, but seldom between its neighbours' too.
            const float nearby = std::max({bends.at(std::max(x - 1, 0), y), bends.at(std::min(x + 1, width - 1), y),
                                           bends.at(x, std::max(y - 1, 0)), bends.at(x, std::min(y + 1, height - 1))});
            const float wanted =
                rays_per_unit_bend * std::pow(std::max(bends.at(x, y), neighbour_weight * nearby), 4.0F / 7);
            counts.at(x, y) =
                std::bit_floor(static_cast<uint16_t>(std::clamp(scale * std::max(wanted, 4.0F), 4.0F, 32768.0F)));
        }
    });
    return counts;
}

}  // namespace echolux
