// An edge-avoiding à-trous filter (Dammertz et al. 2010), guided by the variance (Schied et al. 2017).
#include "renderer/color/pooling.h"

#include <numeric>

#include "core/parallel.h"

namespace echolux {
namespace {

using Facet = Shading::Facet;
using Layers = std::array<Shading::Layer, Shading::layer_count>;

/// Taps stand 1, 2, 4, 8 and 16 pixels apart.
constexpr int passes = 5;
constexpr std::array<float, 5> tap_weights{0.25F, 0.67F, 1, 0.67F, 0.25F};
/// Two facets are pooled while they differ by up to about this many standard errors.
constexpr float agreement = 3;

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

/// Calls `visit(place, weight)` for the facets around this one that lie on its surface, itself among them.
template <typename Visit>
void for_each_neighbour(const Shading& shading, const FacetMap& map, const Facet& facet, int spacing_px, Visit visit) {
    for (int down = -2; down <= 2; ++down) {
        for (int right = -2; right <= 2; ++right) {
            for (const Place place : map.beside(facet, right * spacing_px, down * spacing_px)) {
                const Facet& other = shading.rows[place.row].facets[place.facet];
                if (other.kind != facet.kind) continue;
                const float rise_px = dot(other.position - facet.position, facet.normal + other.normal) / facet.pixel_m;
                const float weight = tap_weights[down + 2] * tap_weights[right + 2] * other.paths *
                                     fade(square(rise_px / 2) + 16 * (1 - dot(facet.normal, other.normal)));
                if (weight > 0) visit(place, weight);
            }
        }
    }
}

/// Replaces each row's layers with what `change(place, layers)` makes of a copy, facet by facet.
template <typename Change>
void change_layers(Shading& shading, Change change) {
    std::vector<Layers> changed(shading.rows.size());
    parallel_for(shading.rows.size(), [&](uint32_t row) {
        changed[row] = shading.rows[row].layers;
        for (uint32_t facet = 0; facet < shading.rows[row].facets.size(); ++facet) {
            if (shading.rows[row].facets[facet].kind != 0) change(Place{row, facet}, changed[row]);
        }
    });
    for (size_t row = 0; row < changed.size(); ++row) shading.rows[row].layers = std::move(changed[row]);
}

/// A few paths often miss the rare bright ones altogether, and then look certain.
void pool_variance(Shading& shading, const FacetMap& map) {
    change_layers(shading, [&](Place own, Layers& layers) {
        const Facet& facet = shading.rows[own.row].facets[own.facet];
        std::array<float, Shading::layer_count> per_path{};
        float total = 0;
        for_each_neighbour(shading, map, facet, 1, [&](Place place, float weight) {
            const Shading::Row& row = shading.rows[place.row];
            for (size_t n = 0; n < layers.size(); ++n)
                per_path[n] += weight * row.facets[place.facet].paths * row.layers[n].variance[place.facet];
            total += weight;
        });
        for (size_t n = 0; n < layers.size() && total > 0; ++n) {
            float& variance = layers[n].variance[own.facet];
            variance = std::max(variance, per_path[n] / total / facet.paths);
        }
    });
}

void pool_once(Shading& shading, const FacetMap& map, int spacing_px) {
    change_layers(shading, [&](Place own, Layers& layers) {
        const Shading::Row& own_row = shading.rows[own.row];
        struct Sum {
            std::array<Vec3, GlossNodes::most> values;
            float weight = 0, variance = 0;
        };
        std::array<Sum, Shading::layer_count> sums;
        for_each_neighbour(shading, map, own_row.facets[own.facet], spacing_px, [&](Place place, float closeness) {
            for (size_t n = 0; n < layers.size(); ++n) {
                const Shading::Layer &here = own_row.layers[n], &there = shading.rows[place.row].layers[n];
                if (here.variance[own.facet] == 0) continue;
                const float variance = there.variance[place.facet];
                const float difference = here.level[own.facet] - there.level[place.facet];
                const float weight =
                    closeness * fade(square(difference / agreement) / (here.variance[own.facet] + variance));
                const Vec3* values = &there.values[size_t{place.facet} * there.width];
                for (int i = 0; i < there.width; ++i) sums[n].values[i] += values[i] * weight;
                sums[n].weight += weight;
                sums[n].variance += square(weight) * variance;
            }
        });
        for (size_t n = 0; n < layers.size(); ++n) {
            if (sums[n].weight == 0) continue;
            Shading::Layer& layer = layers[n];
            layer.level[own.facet] = 0;
            for (int i = 0; i < layer.width; ++i) {
                const Vec3 mean = sums[n].values[i] / sums[n].weight;
                layer.values[size_t{own.facet} * layer.width + i] = mean;
                layer.level[own.facet] += luminance(mean) / layer.width;
            }
            layer.variance[own.facet] = sums[n].variance / square(sums[n].weight);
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
