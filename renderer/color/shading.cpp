#include "renderer/color/shading.h"

#include <bit>

#include "core/parallel.h"
#include "renderer/color/facet_light.h"

namespace echolux {
namespace {

/// The pixel filter reaches this far past the image.
constexpr int margin_px = 1;

/// The centre first. Whatever one straight edge hides from the centre, a corner sees if any view does.
std::vector<int> key_views(const ViewGrid& grid) {
    std::vector<int> views{grid.centre()};
    for (const int corner : {0, grid.count() - 1, grid.columns - 1, grid.count() - grid.columns}) {
        if (std::ranges::count(views, corner) == 0) views.push_back(corner);
    }
    return views;
}

bool share_a_facet(const Sight& a, const Sight& b, float pixel_m) {
    if (a.point.prop != b.point.prop || a.turns != b.turns || a.passes != b.passes) return false;
    return !a.point || (dot(a.point.normal, b.point.normal) > 0.9F && a.point.is_front == b.point.is_front &&
                        std::abs(dot(a.point.position - b.point.position, a.point.face_normal)) < pixel_m);
}

uint64_t kind_of(const Sight& sight) {
    if (!sight.scatters()) return 0;
    // Gloss that has no base carries its prop's colour.
    const void* surface = sight.point.scatterer().has(Lobes::base) ? static_cast<const void*>(&sight.point.scatterer())
                                                                   : sight.point.prop;
    return RandomKey(std::bit_cast<uintptr_t>(surface)).with(sight.turns).with(sight.passes).bits() | 1;
}

/// A plane's area in a view is in proportion to that camera's height above it.
Vec2 stretch_of(const Sight& sight) {
    if (!sight.point) return {};
    const Vec3 normal = sight.point.face_normal;
    const float height_m = std::max(1e-6F, sight.distance_m * dot(normal, sight.point.to_viewer));
    return {dot(normal, sight.baselines.right_m) / height_m, dot(normal, sight.baselines.down_m) / height_m};
}

class RowShader {
public:
    RowShader(const Rig& rig, const Lamps& lamps, double paths_per_pixel, std::span<const int> keys, size_t key_index)
        : rig_(rig),
          lamps_(lamps),
          paths_per_pixel_(paths_per_pixel),
          keys_(keys),
          key_index_(key_index),
          step_(rig.grid.step(keys[key_index])),
          nodes_(rig.grid),
          lookout_(rig) {
        row_.step = step_;
    }

    Shading::Row shade(int y, RandomKey key) && {
        for (int x = -margin_px; x < rig_.lens.width + margin_px; ++x) {
            const RandomKey pixel = key.with(x + margin_px);
            Random random(pixel);
            look(x, y, pixel, random);
            for (const int earlier : keys_.first(key_index_)) drop_what_is_sampled_by(earlier);
            for (auto first = sights_.begin(); first != sights_.end();) {
                const float pixel_m = first->distance_m / rig_.lens.fx_px;
                const auto last = std::partition(first + 1, sights_.end(), [&](const Sight& other) {
                    return share_a_facet(*first, other, pixel_m);
                });
                add_facet({first, last}, pixel.with(first - sights_.begin()), random);
                first = last;
            }
        }
        row_.spots.shrink_to_fit();
        return std::move(row_);
    }

private:
    void look(int x, int y, RandomKey key, Random& random) {
        const Image<float> places = sobol_points(key.with("places"), 0, Shading::rays_per_pixel, 2);
        const auto at_px = [&](int i) { return Vec2{x - 0.5F + places.at(i, 0), y - 0.5F + places.at(i, 1)}; };
        std::array<Ray, Shading::rays_per_pixel> rays;
        for (int i = 0; i < Shading::rays_per_pixel; ++i) rays[i] = rig_.ray(step_, at_px(i));
        rig_.scenery.tracer.trace(rays, points_);
        sights_.clear();
        for (int i = 0; i < Shading::rays_per_pixel; ++i)
            follow_sights(rig_, lamps_, step_, at_px(i), rays[i], points_[i], random, sights_);
    }

    void drop_what_is_sampled_by(int view) {
        questions_.clear();
        for (const Sight& sight : sights_) questions_.push_back({&sight, view});
        const std::span<const uint8_t> hidden = lookout_.find_hidden(questions_);
        size_t kept = 0;
        for (size_t i = 0; i < sights_.size(); ++i) {
            const auto [x, y] = sights_[i].image.in_view(rig_.grid.step(view));
            constexpr float low = -margin_px - 0.5F;
            const bool is_framed =
                x >= low && y >= low && x < rig_.lens.width - 1 - low && y < rig_.lens.height - 1 - low;
            if (hidden[i] != 0 || !is_framed) sights_[kept++] = sights_[i];
        }
        sights_.resize(kept);
    }

    /// The corners find every broad occluder, and as many views at random find the small and the thin ones.
    bool is_in_plain_view(std::span<const Sight> sights, Random& random) {
        if (rig_.grid.count() == 1) return true;
        if (key_index_ > 0) return false;
        questions_.clear();
        for (const int corner : keys_.subspan(1)) {
            for (const Sight& sight : sights) questions_.push_back({&sight, corner});
            for (const Sight& sight : sights)
                questions_.push_back({&sight, static_cast<int>(random.below(rig_.grid.count()))});
        }
        return std::ranges::count(lookout_.find_hidden(questions_), 1) == 0;
    }

    int record_hidden_views(const Sight& sight) {
        questions_.clear();
        for (int view = 0; view < rig_.grid.count(); ++view) questions_.push_back({&sight, view});
        const std::span<const uint8_t> hidden = lookout_.find_hidden(questions_);
        ViewSet views;
        for (size_t view = 0; view < hidden.size(); ++view)
            views[view] = hidden[view] != 0 && view != keys_[key_index_];
        if (views.none()) return -1;
        row_.view_sets.push_back(views);
        return static_cast<int>(row_.view_sets.size()) - 1;
    }

    void add_facet(std::span<const Sight> sights, RandomKey key, Random& random) {
        const Sight& first = sights.front();
        Shading::Facet facet{.first_spot = static_cast<uint32_t>(row_.spots.size()),
                             .spot_count = static_cast<uint32_t>(sights.size()),
                             .centre_px = first.image.centre_px,
                             .pixel_m = static_cast<float>(first.distance_m / rig_.lens.fx_px),
                             .stretch = stretch_of(first),
                             .kind = kind_of(first),
                             .object = first.point && first.turns == 0 ? first.point.prop->object : 0};
        const bool is_open = is_in_plain_view(sights, random);
        float share = 0;
        for (const Sight& sight : sights) {
            const Vec3 color = sight.scatters() ? sight.point.rgb() : sight.glow;
            row_.spots.push_back({sight.image, sight.share, color, is_open ? -1 : record_hidden_views(sight)});
            share += sight.share;
            facet.position += sight.point.position / sights.size();
            facet.normal += sight.point.normal;
            if (sight.scatters()) facet.glow += sight.glow / sights.size();
        }
        if (first.point) facet.normal = normalized(facet.normal);
        const int paths = std::max<int>(1, std::lround(paths_per_pixel_ * share / Shading::rays_per_pixel));
        facet.paths = paths;
        facet.first_part = row_.parts.size();
        append_facet_light(rig_.scenery, lamps_, nodes_, sights, step_, paths, key, row_.parts);
        facet.part_count = row_.parts.size() - facet.first_part;
        row_.facets.push_back(facet);
    }

    const Rig& rig_;
    const Lamps& lamps_;
    double paths_per_pixel_;
    std::span<const int> keys_;
    size_t key_index_;
    Vec2 step_;
    GlossNodes nodes_;
    Lookout lookout_;
    Shading::Row row_;
    std::vector<SurfacePoint> points_;
    std::vector<Sight> sights_;
    std::vector<Lookout::Question> questions_;
};

}  // namespace

Shading shade_surfaces(const Rig& rig, const Lamps& lamps, double paths_per_pixel, RandomKey key,
                       const ProgressListener& listener) {
    const std::vector<int> keys = key_views(rig.grid);
    const size_t height = rig.lens.height + 2 * margin_px;
    Shading shading{std::vector<Shading::Row>(keys.size() * height)};
    Progress progress(listener, "colour", shading.rows.size());
    parallel_for(shading.rows.size(), [&](size_t row) {
        shading.rows[row] = RowShader(rig, lamps, paths_per_pixel, keys, row % keys.size())
                                .shade(static_cast<int>(row / keys.size()) - margin_px, key.with(row));
        progress.advance();
    });
    return shading;
}

}  // namespace echolux
