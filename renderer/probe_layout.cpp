#include "renderer/probe_layout.h"

#include "core/parallel.h"
#include "renderer/blend_weights.h"

namespace echolux {
namespace {

/// How far a probe's light is used, in spacings.
constexpr float reach = 2.2F;
constexpr int order_side_px = 32;

/// The probes so far, listed in every tile of the image that they reach.
class ProbeMap {
public:
    explicit ProbeMap(const Stage& stage)
        : tracer_(stage.tracer),
          lens_(stage.scene.view.lens),
          tile_px_(std::max(2, static_cast<int>(lens_.fx_px / 40))),
          tiles_(lens_.width / tile_px_ + 1, lens_.height / tile_px_ + 1) {}

    const std::vector<Probe>& probes() const { return probes_; }

    void add(const Probe& probe, int x, int y, float range_m) {
        const float radius_px = 1 + reach * probe.widest_m / range_m * std::max(lens_.fx_px, lens_.fy_px);
        const auto tile = [&](float position_px, int tiles) {
            return static_cast<int>(std::clamp(position_px / tile_px_, 0.0F, tiles - 1.0F));
        };
        for (int row = tile(y - radius_px, tiles_.height()); row <= tile(y + radius_px, tiles_.height()); ++row) {
            for (int column = tile(x - radius_px, tiles_.width()); column <= tile(x + radius_px, tiles_.width());
                 ++column) {
                tiles_.at(column, row)
                    .push_back({probe.place.position, square(reach * probe.widest_m), probe.place.normal,
                                static_cast<uint32_t>(probes_.size())});
            }
        }
        probes_.push_back(probe);
    }

    struct Neighbour {
        float distance_squared;
        uint32_t probe;
        auto operator<=>(const Neighbour&) const = default;
    };

    /// Up to `most` probes within that many spacings that the site can see, nearest first.
    void find(const Site& site, int x, int y, float spacings, size_t most, std::vector<Neighbour>& found) const {
        const ProbePlace place(site);
        found.clear();
        for (const Entry& entry : tiles_.at(x / tile_px_, y / tile_px_)) {
            if (length_squared(entry.position - place.position) > entry.reach_squared_m2 ||
                dot(entry.normal, place.normal) < 0.3F)
                continue;
            const Probe& probe = probes_[entry.probe];
            const ProbeOffset offset = probe.offset(place, probe.place);
            if (dot(offset, offset) < square(spacings) && probe.place.kind == place.kind)
                found.push_back({dot(offset, offset), entry.probe});
        }
        std::ranges::sort(found);
        size_t kept = 0;
        for (size_t index = 0; index < found.size() && kept < most; ++index) {
            // So that no light leaks through a wall.
            if (!tracer_.is_blocked(sight_line(site.launch.surface, probes_[found[index].probe].surface)))
                found[kept++] = found[index];
        }
        found.resize(kept);
    }

private:
    struct Entry {
        Vec3 position;
        float reach_squared_m2;
        Vec3 normal;
        uint32_t probe;
    };

    const Tracer& tracer_;
    const Lens& lens_;
    int tile_px_;
    Image<std::vector<Entry>> tiles_;
    std::vector<Probe> probes_;
};

/// Step `rank` of Bayer's order over a square: each pixel comes as far as it can from those before.
std::pair<int, int> bayer_position(int rank) {
    int x = 0, y = 0;
    for (int step = order_side_px / 2; step > 0; step /= 2, rank /= 4) {
        x += step * (rank % 4 == 1 || rank % 4 == 2 ? 1 : 0);
        y += step * (rank % 2);
    }
    return {x, y};
}

/// Makes a probe of every site that none covers yet. Pixels far apart go together, and their probes join the map in a
/// fixed order, so the layout is the same on any number of threads.
void place_probes(const Stage& stage, const Sites& sites, const Spacing& spacing, RandomKey key, ProbeMap& map) {
    const int width = stage.scene.view.lens.width, height = stage.scene.view.lens.height;
    for (int rank = 0; rank < square(order_side_px); ++rank) {
        const auto [left, top] = bayer_position(rank);
        if (top >= height) continue;
        std::vector<std::vector<std::pair<int, Probe>>> rows((height - top - 1) / order_side_px + 1);
        parallel_for(rows.size(), [&, first_x = left, first_y = top](size_t row) {
            const int y = first_y + row * order_side_px;
            std::vector<ProbeMap::Neighbour> found;
            // Each band of rows is shifted, or probes would line up and their bias with them.
            for (int x = (first_x + 13 * row) % order_side_px; x < width; x += order_side_px) {
                for (uint32_t index = sites.first[y * width + x]; index < sites.first[y * width + x + 1]; ++index) {
                    const Site& site = sites.all[index];
                    // A patch that is a small part of its pixel can make do with a probe further off.
                    map.find(site, x, y, std::min(reach, std::sqrt(lobe_share(site.launch) / site.share)), 1, found);
                    if (found.empty())
                        rows[row].emplace_back(x, make_probe(stage, site, index, spacing, key.with(index)));
                }
            }
        });
        for (size_t row = 0; row < rows.size(); ++row) {
            for (const auto& [x, probe] : rows[row])
                map.add(probe, x, top + row * order_side_px, sites.all[probe.site].launch.range_m);
        }
    }
}

struct Blend {
    std::array<uint32_t, max_blended> probes;
    std::array<uint8_t, max_blended> weights;
};

std::vector<Blend> blend_sites(const Sites& sites, const ProbeMap& map, const Lens& lens) {
    std::vector<Blend> blends(sites.all.size());
    for (uint32_t probe = 0; probe < map.probes().size(); ++probe)
        blends[map.probes()[probe].site] = {{probe}, {Links::whole}};
    parallel_for(lens.height, [&](size_t y) {
        std::vector<ProbeMap::Neighbour> found;
        for (int x = 0; x < lens.width; ++x) {
            for (uint32_t index = sites.first[y * lens.width + x]; index < sites.first[y * lens.width + x + 1];
                 ++index) {
                map.find(sites.all[index], x, y, reach, max_blended, found);
                if (found.empty()) continue;  // it is a probe itself
                const ProbePlace place(sites.all[index]);
                const Probe& nearest = map.probes()[found[0].probe];
                std::array<ProbeOffset, max_blended> offsets;
                for (size_t k = 0; k < found.size(); ++k) {
                    blends[index].probes[k] = found[k].probe;
                    offsets[k] = nearest.offset(place, map.probes()[found[k].probe].place);
                }
                blends[index].weights = blend_weights(std::span(offsets).first(found.size()));
            }
        }
    });
    return blends;
}

}  // namespace

ProbeLayout lay_out_probes(const Stage& stage, const Sites& sites, size_t return_count, double effort, RandomKey key) {
    ProbeMap map(stage);
    place_probes(stage, sites, Spacing(effort), key, map);
    const std::vector<Blend> blends = blend_sites(sites, map, stage.scene.view.lens);

    // Probes are numbered as the image first uses them, which keeps neighbours together in memory and in the file.
    constexpr uint32_t unused = UINT32_MAX;
    std::vector<uint32_t> numbers(map.probes().size(), unused);
    ProbeLayout layout;
    Links& links = layout.links;
    std::vector<std::pair<uint32_t, uint8_t>> used;
    for (size_t index = 0; index < blends.size(); ++index) {
        links.first.resize(sites.all[index].return_index + 1, links.probe.size());
        used.clear();
        for (int k = 0; k < max_blended; ++k) {
            if (blends[index].weights[k] == 0) continue;
            const uint32_t probe = blends[index].probes[k];
            if (numbers[probe] == unused) {
                numbers[probe] = layout.probes.size();
                layout.probes.push_back(sites.all[map.probes()[probe].site].launch);
            }
            used.emplace_back(numbers[probe], blends[index].weights[k]);
        }
        std::ranges::sort(used);
        for (const auto& [probe, weight] : used) {
            links.probe.push_back(probe);
            links.weight.push_back(weight);
        }
    }
    links.first.resize(return_count + 1, links.probe.size());
    return layout;
}

}  // namespace echolux
