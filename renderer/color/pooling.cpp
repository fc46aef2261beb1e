// An edge-avoiding à-trous filter (Dammertz et al. 2010), guided by the variance (Schied et al. 2017).
#include "renderer/color/pooling.h"

#include <numeric>

#include "core/parallel.h"

namespace echolux {
namespace {

using Facet = Shading::Facet;
using Part = Shading::Part;

/// Taps stand 1, 2, 4, 8 and 16 pixels apart.
constexpr int passes = 5;
constexpr std::array<float, 5> tap_weights{0.25F, 0.67F, 1, 0.67F, 0.25F};
/// Two facets are pooled while they differ by up to about this many standard errors.
constexpr float agreement = 2;

struct Place {
    uint32_t row, facet;
};

/// The facets by their pixel in the centre view, hidden ones and those beside its frame included.
class FacetMap {
public:
    FacetMap(const Lens& lens, const Shading& shading)
        : width_(lens.width + 2 * margin_px), height_(lens.height + 2 * margin_px), first_(width_ * height_ + 1) {
        const auto for_each_facet = [&](auto visit) {
            for (uint32_t row = 0; row < shading.rows.size(); ++row) {
                for (uint32_t index = 0; index < shading.rows[row].facets.size(); ++index) {
                    const Facet& facet = shading.rows[row].facets[index];
                    if (const auto cell = cell_of(facet, 0, 0); cell && facet.kind != 0)
                        visit(*cell, Place{row, index});
                }
            }
        };
        for_each_facet([&](size_t cell, Place) { ++first_[cell]; });
        std::inclusive_scan(first_.begin(), first_.end(), first_.begin());
        places_.resize(first_.back());
        for_each_facet([&](size_t cell, Place place) { places_[--first_[cell]] = place; });
    }

    std::span<const Place> beside(const Facet& facet, int right_px, int down_px) const {
        const auto cell = cell_of(facet, right_px, down_px);
        return cell ? std::span(places_).subspan(first_[*cell], first_[*cell + 1] - first_[*cell])
                    : std::span<const Place>();
    }

private:
    static constexpr int margin_px = 128;

    std::optional<size_t> cell_of(const Facet& facet, int right_px, int down_px) const {
        const float x = facet.centre_px.x + 0.5F + margin_px + right_px,
                    y = facet.centre_px.y + 0.5F + margin_px + down_px;
        if (!(x >= 0 && y >= 0 && x < width_ && y < height_)) return std::nullopt;
        return static_cast<size_t>(y) * width_ + static_cast<size_t>(x);
    }

    size_t width_, height_;
    std::vector<uint32_t> first_;
    std::vector<Place> places_;
};

/// Near exp(-x), and 0 from x = 4 on.
float fade(float x) { return square(square(std::max(0.0F, 1 - x / 4))); }

/// Calls `visit(other, parts, weight)` for the facets around this one that lie on its surface, itself among them.
template <typename Visit>
void for_each_neighbour(const Shading& shading, const FacetMap& map, const Facet& facet, int spacing_px, Visit visit) {
    for (int down = -2; down <= 2; ++down) {
        for (int right = -2; right <= 2; ++right) {
            for (const Place place : map.beside(facet, right * spacing_px, down * spacing_px)) {
                const Shading::Row& row = shading.rows[place.row];
                const Facet& other = row.facets[place.facet];
                if (other.kind != facet.kind) continue;
                const float rise_px = dot(other.position - facet.position, facet.normal + other.normal) / facet.pixel_m;
                const float weight = tap_weights[down + 2] * tap_weights[right + 2] * other.paths *
                                     fade(square(rise_px / 2) + 16 * (1 - dot(facet.normal, other.normal)));
                if (weight > 0) visit(other, row.parts_of(other), weight);
            }
        }
    }
}

/// Calls `change(facet, parts)` on a copy of each facet's parts, and then keeps the copies.
template <typename Change>
void change_parts(Shading& shading, Change change) {
    std::vector<std::vector<Part>> changed(shading.rows.size());
    parallel_for(shading.rows.size(), [&](size_t row) {
        changed[row] = shading.rows[row].parts;
        for (const Facet& facet : shading.rows[row].facets) {
            if (facet.kind != 0) change(facet, std::span(changed[row]).subspan(facet.first_part, facet.part_count));
        }
    });
    for (size_t row = 0; row < changed.size(); ++row) shading.rows[row].parts = std::move(changed[row]);
}

/// A few paths often miss the rare bright ones altogether, and then look certain.
void pool_variance(Shading& shading, const FacetMap& map) {
    change_parts(shading, [&](const Facet& facet, std::span<Part> parts) {
        std::array<float, Shading::most_parts> per_path{};
        float total = 0;
        for_each_neighbour(shading, map, facet, 1, [&](const Facet& other, std::span<const Part> others, float weight) {
            for (size_t n = 0; n < parts.size(); ++n) per_path[n] += weight * other.paths * others[n].variance;
            total += weight;
        });
        for (size_t n = 0; n < parts.size() && total > 0; ++n)
            parts[n].variance = std::max(parts[n].variance, per_path[n] / total / facet.paths);
    });
}

void pool_once(Shading& shading, const FacetMap& map, int spacing_px) {
    change_parts(shading, [&](const Facet& facet, std::span<Part> parts) {
        std::array<Part, Shading::most_parts> sums;
        std::array<float, Shading::most_parts> totals{};
        for_each_neighbour(
            shading, map, facet, spacing_px, [&](const Facet&, std::span<const Part> others, float closeness) {
                for (size_t n = 0; n < parts.size(); ++n) {
                    const float difference = luminance(parts[n].radiance - others[n].radiance);
                    const float allowed = square(agreement) * (parts[n].variance + others[n].variance) + 1e-37F;
                    const float weight = closeness * fade(square(difference) / allowed);
                    sums[n].radiance += others[n].radiance * weight;
                    sums[n].variance += others[n].variance * square(weight);
                    totals[n] += weight;
                }
            });
        for (size_t n = 0; n < parts.size(); ++n) {
            if (totals[n] > 0) parts[n] = {sums[n].radiance / totals[n], sums[n].variance / square(totals[n])};
        }
    });
}

}  // namespace

void pool_light(const Lens& lens, Shading& shading, const ProgressListener& listener) {
    const FacetMap map(lens, shading);
    Progress progress(listener, "pooling", passes);
    pool_variance(shading, map);
    for (int pass = 0; pass < passes; ++pass, progress.advance()) pool_once(shading, map, 1 << pass);
}

}  // namespace echolux
