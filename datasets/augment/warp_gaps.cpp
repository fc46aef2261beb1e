#include "datasets/augment/warp.h"

namespace echolux {
namespace {

/// A hole this long along its row is searched across as well, up to `farthest_search_px`.
constexpr int long_run_px = 12, farthest_search_px = 64;

struct Pixel {
    int x, y;
};

class GapFiller {
public:
    GapFiller(WarpMap& map, Filling filling) : map_(map), filling_(filling) {}

    /// A crack lies between two pixels that were neighbours at the reference instant.
    bool close_crack(Pixel gap) {
        for (const auto [dx, dy] : {Pixel{1, 0}, Pixel{0, 1}, Pixel{1, 1}, Pixel{1, -1}}) {
            const Pixel before{gap.x - dx, gap.y - dy}, after{gap.x + dx, gap.y + dy};
            if (!is_inside(before) || !is_inside(after)) continue;
            if (std::max(range_m(before), range_m(after)) * crack_depth >= range_m(gap)) continue;
            const auto parting_px = [&](WarpMap::Plane plane, int step) {
                return at(plane, after) - at(plane, before) - 2 * step;
            };
            const float parting_x = parting_px(WarpMap::source_x_px, dx),
                        parting_y = parting_px(WarpMap::source_y_px, dy);
            if (std::abs(parting_x) > 1.5F || std::abs(parting_y) > 1.5F) continue;
            for (const auto plane :
                 {WarpMap::range_m, WarpMap::source_x_px, WarpMap::source_y_px, WarpMap::extra_path_m, WarpMap::gain}) {
                at(plane, gap) = (at(plane, before) + at(plane, after)) / 2;
            }
            return true;
        }
        return false;
    }

    /// Each hole takes after the farther of its two banks, across the hole's narrower direction.
    void fill_run(int first_x, int last_x, int y) {
        const std::optional<Pixel> beside = farther({first_x - 1, y}, {last_x + 1, y});
        const int length_px = last_x - first_x + 1;
        for (int x = first_x; x <= last_x; ++x) {
            std::optional<Pixel> bank;
            if (length_px >= long_run_px || !beside) bank = bank_in_column({x, y}, beside ? length_px : map_.height());
            fill({x, y}, bank ? bank : beside);
        }
    }

    bool is_empty(Pixel pixel) { return is_inside(pixel) && range_m(pixel) == WarpMap::empty; }

private:
    bool is_inside(Pixel p) const { return p.x >= 0 && p.x < map_.width() && p.y >= 0 && p.y < map_.height(); }
    float& at(WarpMap::Plane plane, Pixel pixel) { return map_[plane][pixel.y * map_.width() + pixel.x]; }
    float range_m(Pixel pixel) { return at(WarpMap::range_m, pixel); }

    std::optional<Pixel> farther(Pixel a, Pixel b) {
        if (!is_inside(a)) return is_inside(b) ? std::optional(b) : std::nullopt;
        return is_inside(b) && range_m(b) > range_m(a) ? b : a;
    }

    std::optional<Pixel> bank_in_column(Pixel hole, int longest_px) {
        Pixel above = hole, below = hole;
        const auto is_short = [&] { return below.y - above.y <= std::min(longest_px, farthest_search_px); };
        while (is_empty(above) && is_short()) --above.y;
        while (is_empty(below) && is_short()) ++below.y;
        return is_empty(above) || is_empty(below) ? std::nullopt : farther(above, below);
    }

    void fill(Pixel hole, std::optional<Pixel> bank) {
        at(WarpMap::extra_path_m, hole) = bank ? at(WarpMap::extra_path_m, *bank) : 0;
        at(WarpMap::gain, hole) = bank ? at(WarpMap::gain, *bank) : 1;
        const auto source_px = [&](WarpMap::Plane plane, int Pixel::* axis) -> float {
            if (!bank) return hole.*axis;
            // A whole pixel of background has nothing of the nearer surface mixed in.
            if (filling_ == Filling::same_light) return std::floor(at(plane, *bank) + 0.5F);
            return at(plane, *bank) + hole.*axis - (*bank).*axis;
        };
        at(WarpMap::source_x_px, hole) = source_px(WarpMap::source_x_px, &Pixel::x);
        at(WarpMap::source_y_px, hole) = source_px(WarpMap::source_y_px, &Pixel::y);
    }

    WarpMap& map_;
    Filling filling_;
};

}  // namespace

void fill_gaps(WarpMap& map, Filling filling) {
    GapFiller filler(map, filling);
    std::vector<Pixel> holes;
    std::vector<int> columns;
    for (int y = 0; y < map.height(); ++y) {
        find_gaps(map, y, columns);
        for (const int x : columns) {
            if (!filler.close_crack({x, y}) && filler.is_empty({x, y})) holes.push_back({x, y});
        }
    }
    for (size_t first = 0, last = 0; first < holes.size(); first = ++last) {
        while (last + 1 < holes.size() && holes[last + 1].y == holes[last].y && holes[last + 1].x == holes[last].x + 1)
            ++last;
        filler.fill_run(holes[first].x, holes[last].x, holes[first].y);
    }
}

}  // namespace echolux
