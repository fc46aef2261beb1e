#pragma once

#include "core/progress.h"
#include "renderer/color/sights.h"

namespace echolux {

/// The surfaces that any view of a rig sees, sampled and shaded once for all views.
struct Shading {
    static constexpr int rays_per_pixel = 16;

    /// One sample of a surface.
    struct Spot {
        ViewPoint image;
        float share;
        Vec3 color;            ///< of the base, which the facet's light multiplies; or the radiance of the sky
        int hidden_from = -1;  ///< an index into its row's `view_sets`, unless every view sees it
    };

    /// The spots of one pixel that lie on one surface, and so share their lighting.
    struct Facet {
        uint32_t first_spot = 0, spot_count = 0, first_part = 0, part_count = 0;
        Vec2 centre_px;
        Vec3 position, normal;
        float pixel_m = 0;    ///< the width of a pixel there
        Vec2 stretch;         ///< the share by which its area in the image grows with a step right, and down
        uint64_t kind = 0;    ///< equal where light may be pooled; 0 for what scatters none
        uint32_t object = 0;  ///< 0 unless it is seen directly
        float paths = 0;
        Vec3 glow;
    };

    /// A part of a facet's radiance, as its paths estimate it.
    struct Part {
        Vec3 radiance;
        float variance = 0;  ///< of its luminance
    };
    /// Each part has its own noise and its own detail. The first two are for a white base; each gloss node has one
    /// more.
    enum PartName { lamp_light, bounced_light, first_gloss };
    static constexpr int most_parts = first_gloss + GlossNodes::most;

    /// From one row of one view's pixels.
    struct Row {
        Vec2 step;  ///< of that view
        std::vector<Spot> spots;
        std::vector<Facet> facets;
        std::vector<ViewSet> view_sets;
        std::vector<Part> parts;

        std::span<const Part> parts_of(const Facet& facet) const {
            return {&parts[facet.first_part], facet.part_count};
        }
    };

    std::vector<Row> rows;
};

/// Samples all that the centre view sees, and then what only the corner views do.
Shading shade_surfaces(const Rig& rig, const Lamps& lamps, double paths_per_pixel, RandomKey key,
                       const ProgressListener& listener);

}  // namespace echolux
