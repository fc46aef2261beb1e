#include "camera_models/lenslet/rearrange.h"

#include <hwy/cache_control.h>

#include <climits>
#include <cstring>

#include "camera_models/lenslet/bundles.h"
#include "core/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "camera_models/lenslet/rearrange.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which compiles this file once for each instruction set.
#include "camera_models/lenslet/blend-inl.h"

HWY_BEFORE_NAMESPACE();
namespace echolux::HWY_NAMESPACE {
namespace {

using namespace simd;

constexpr Box nothing{INT_MAX, INT_MAX, INT_MIN, INT_MIN};

void include(Box& box, int x, int y) {
    box = {std::min(box.left, x), std::min(box.top, y), std::max(box.right, x + 1), std::max(box.bottom, y + 1)};
}

/// The lenslets that a pixel of the views is interpolated from: two in each of two rows.
struct Taps {
    std::array<int, 4> columns, rows;
    std::array<float, 4> weights;
};

bool has_all_views(const Lattice& lattice, const ViewGrid& grid, Point centre) {
    const int half_x = grid.columns / 2, half_y = grid.rows / 2;
    return centre.x >= half_x && centre.x + half_x <= lattice.width() - 1 && centre.y >= half_y &&
           centre.y + half_y <= lattice.height() - 1;
}

/// Lenslets that the sensor's edge cuts are left out. Where that leaves none, the place moves inwards.
Taps taps_at(const Lattice& lattice, const ViewGrid& grid, Point sensor_px) {
    const Point place = lattice.coordinates(sensor_px);
    const int top = std::floor(place.y);
    Taps taps;
    float total = 0;
    for (int tap = 0; tap < 4; ++tap) {
        const int row = top + tap / 2;
        const double along = place.x - lattice.shift(row);
        const int column = static_cast<int>(std::floor(along)) + tap % 2;
        taps.columns[tap] = column;
        taps.rows[tap] = row;
        const bool is_whole = has_all_views(lattice, grid, lattice.centre(column, row));
        taps.weights[tap] = is_whole ? (1 - std::abs(along - column)) * (1 - std::abs(place.y - row)) : 0;
        total += taps.weights[tap];
    }
    if (total < 1e-3F) {
        const Point inwards = Point{lattice.width() / 2.0, lattice.height() / 2.0} - sensor_px;
        const double step_px = lattice.pitch_px() / 4;
        return taps_at(lattice, grid,
                       sensor_px + Point{std::copysign(step_px, inwards.x), std::copysign(step_px, inwards.y)});
    }
    const int heaviest = std::ranges::max_element(taps.weights) - taps.weights.begin();
    for (int tap = 0; tap < 4; ++tap) {
        taps.weights[tap] /= total;
        if (taps.weights[tap] > 0) continue;
        taps.columns[tap] = taps.columns[heaviest];
        taps.rows[tap] = taps.rows[heaviest];
    }
    return taps;
}

/// A tile's rows are too short for the processor to foresee, so the run at `later` is fetched meanwhile.
HWY_INLINE void normalise(const LensletImage image, size_t first, size_t later, size_t count, float* out) {
    const float *white = image.white.data(), *values = image.raw.values.data();
    const int16_t* counts = image.raw.counts.data();
    const bool has_counts = !image.raw.counts.empty();
    for (Cursor x{count}; x; ++x) {
        hwy::Prefetch(white + later + x.at);
        has_counts ? hwy::Prefetch(counts + later + x.at) : hwy::Prefetch(values + later + x.at);
        const Floats raw = has_counts ? hn::ConvertTo(floats, hn::PromoteTo(integers, x.load(counts + first)))
                                      : x.load(values + first);
        const Floats white_dn = x.load(white + first) * all(image.white_scale) - all(image.white_black_dn);
        x.store(hn::Min((raw - all(image.black_dn)) / hn::Max(white_dn, all(image.least_white_dn)), all(image.ceiling)),
                out);
    }
}

/// A part of the sensor's image. Past the sensor's edge it is mirrored, which keeps the order of the colours.
class Window {
public:
    Window(const Lattice& lattice, const LensletImage& image, Box box)
        : box_(box), values_(Image<float>::unset(box.width() + lanes, box.height())) {
        const auto mirrored = [](int place, int size) { return size - 1 - std::abs(size - 1 - std::abs(place)); };
        const int left = std::max(box.left, 0), right = std::min(box.right, lattice.width());
        for (int y = box.top; y < box.bottom; ++y) {
            float* row = values_.row(y - box.top);
            const auto first = [&](int line) {
                return static_cast<size_t>(mirrored(line, lattice.height())) * lattice.width() + left;
            };
            normalise(image, first(y), first(std::min(y + 2, box.bottom - 1)), right - left, row + (left - box.left));
            for (int x = box.left; x < left; ++x) row[x - box.left] = row[-x - box.left];
            for (int x = right; x < box.right; ++x) row[x - box.left] = row[mirrored(x, right) - box.left];
            std::fill_n(row + box.width(), lanes, 0);
        }
    }

    const float* at(int x, int y) const { return &values_.at(x - box_.left, y - box_.top); }
    ptrdiff_t stride() const { return values_.width(); }

private:
    Box box_;
    Image<float> values_;
};

/// Malvar, He and Cutler's linear demosaicing (2004): bilinear, corrected by the curvature of the pixel's own colour.
HWY_INLINE void demosaic(const float* pixel, ptrdiff_t stride, bool in_blue_row, Flags in_blue_column, Floats rgb[3]) {
    const auto pair = [&](ptrdiff_t step)
                          HWY_ATTR { return hn::LoadU(floats, pixel - step) + hn::LoadU(floats, pixel + step); };
    const Floats own = hn::LoadU(floats, pixel), beside = pair(1), above = pair(stride);
    const Floats far_beside = pair(2), far_above = pair(2 * stride), diagonal = pair(stride - 1) + pair(stride + 1);
    const Floats curvature = own * all(0.5F) - (far_beside + far_above) * all(0.125F);
    const Floats green = (beside + above) * all(0.25F) + curvature;
    const Floats opposite = diagonal * all(0.25F) + curvature * all(1.5F);
    const Floats at_green = own * all(0.625F) - diagonal * all(0.125F);
    const Floats of_row = at_green + beside * all(0.5F) - far_beside * all(0.125F) + far_above * all(0.0625F);
    const Floats of_column = at_green + above * all(0.5F) - far_above * all(0.125F) + far_beside * all(0.0625F);
    if (in_blue_row) {
        rgb[0] = hn::IfThenElse(in_blue_column, opposite, of_column);
        rgb[1] = hn::IfThenElse(in_blue_column, green, own);
        rgb[2] = hn::IfThenElse(in_blue_column, own, of_row);
    } else {
        rgb[0] = hn::IfThenElse(in_blue_column, of_row, own);
        rgb[1] = hn::IfThenElse(in_blue_column, own, green);
        rgb[2] = hn::IfThenElse(in_blue_column, of_column, opposite);
    }
}

HWY_INLINE Floats mix(Floats from, Floats to, Floats share) { return hn::MulAdd(to - from, share, from); }

/// One lenslet's views, as [row][column][colour]. Only the pixels that they are interpolated from are demosaiced.
/// It writes up to three vectors too far.
HWY_INLINE void read_lenslet(const Window& window, const Mosaic& mosaic, const ViewGrid& grid, Point centre,
                             float ceiling, float* out) {
    const int rows = grid.rows, columns = grid.columns;
    const int left = static_cast<int>(centre.x) - columns / 2, top = static_cast<int>(centre.y) - rows / 2;
    const Floats share_x = all(centre.x - std::floor(centre.x)), share_y = all(centre.y - std::floor(centre.y));
    HWY_ALIGN float lines[max_views_per_side][3][(max_views_per_side / lanes + 2) * lanes];
    for (int x = 0; x <= columns; x += lanes) {
        const Flags in_blue_column = odd_lanes(left + x - mosaic.red_x);
        Floats upper[3] = {all(0), all(0), all(0)}, lower[3];
        for (int row = 0; row <= rows; ++row) {
            const float* pixel = window.at(left + x, top + row);
            if (mosaic.is_bayer) {
                demosaic(pixel, window.stride(), ((top + row) & 1) != mosaic.red_y, in_blue_column, lower);
            } else {
                lower[0] = lower[1] = lower[2] = hn::LoadU(floats, pixel);
            }
            for (int colour = 0; colour < 3; ++colour) {
                if (row > 0) hn::Store(mix(upper[colour], lower[colour], share_y), floats, &lines[row - 1][colour][x]);
                upper[colour] = lower[colour];
            }
        }
    }
    for (int row = 0; row < rows; ++row) {
        for (int x = 0; x < columns; x += lanes) {
            Floats rgb[3];
            for (int colour = 0; colour < 3; ++colour) {
                const float* line = &lines[row][colour][x];
                const Floats value = mix(hn::Load(floats, line), hn::LoadU(floats, line + 1), share_x);
                rgb[colour] =
                    hn::Clamp(hn::IfThenElseZero(hn::FirstN(floats, columns - x), value), all(0), all(ceiling));
            }
            hn::StoreInterleaved3(rgb[0], rgb[1], rgb[2], floats, out + 3 * (row * columns + x));
        }
    }
}

/// The lenslets that a tile of the views needs, each read once.
class Lenslets {
public:
    Lenslets(const Lattice& lattice, const Mosaic& mosaic, const ViewGrid& grid, const LensletImage& image,
             std::span<const Taps> pixels)
        : box_(bounds_of(pixels)), values_(3 * (grid.count() + lanes), box_.width() * box_.height()) {
        std::vector<uint8_t> is_needed(box_.width() * box_.height());
        for (const Taps& taps : pixels) {
            for (int tap = 0; tap < 4; ++tap) is_needed[index(taps, tap)] = 1;
        }
        std::vector<std::pair<int, Point>> needed;
        Box centres = nothing;
        for (int item = 0; item < is_needed.size(); ++item) {
            if (is_needed[item] == 0) continue;
            const Point centre = lattice.centre(box_.left + item % box_.width(), box_.top + item / box_.width());
            needed.emplace_back(item, centre);
            include(centres, centre.x, centre.y);
        }
        const int reach_x = grid.columns / 2 + 3, reach_y = grid.rows / 2 + 3;  // interpolation, then demosaicing
        const Window window(
            lattice, image,
            {centres.left - reach_x, centres.top - reach_y, centres.right + reach_x, centres.bottom + reach_y});
        for (const auto& [item, centre] : needed)
            read_lenslet(window, mosaic, grid, centre, image.ceiling, values_[item]);
    }

    std::array<const float*, 4> of(const Taps& taps) const {
        return {values_[index(taps, 0)], values_[index(taps, 1)], values_[index(taps, 2)], values_[index(taps, 3)]};
    }

private:
    static Box bounds_of(std::span<const Taps> pixels) {
        Box box = nothing;
        for (const Taps& taps : pixels) {
            for (int tap = 0; tap < 4; ++tap) include(box, taps.columns[tap], taps.rows[tap]);
        }
        return box;
    }
    int index(const Taps& taps, int tap) const {
        return (taps.rows[tap] - box_.top) * box_.width() + taps.columns[tap] - box_.left;
    }

    Box box_;
    Bundles values_;
};

void rearrange_tile(const Lattice& lattice, const Mosaic& mosaic, const LensletImage& image, Box tile, Views& views) {
    const int width = tile.width(), count = views.grid.count();
    std::vector<Taps> pixels;
    pixels.reserve(width * tile.height());
    for (int y = tile.top; y < tile.bottom; ++y) {
        for (int x = tile.left; x < tile.right; ++x)
            pixels.push_back(taps_at(lattice, views.grid, lattice.sensor_from_view({1.0 * x, 1.0 * y})));
    }
    const Lenslets lenslets(lattice, mosaic, views.grid, image, pixels);
    Bundles row(3 * count, width);
    const size_t stride = row.stride();
    for (int y = tile.top; y < tile.bottom; ++y) {
        for (int x = 0; x < width; ++x) {
            const Taps& taps = pixels[(y - tile.top) * width + x];
            blend(lenslets.of(taps), taps.weights, 3 * count, row[x]);
        }
        for (int view = 0; view < count; ++view) {
            float* out = &views.rgb.at(tile.left, y, view).x;
            const float* rgb = row[0] + 3 * view;
            // Four floats move faster than three, and the next pixel overwrites the fourth.
            for (int x = 1; x < width; ++x, out += 3, rgb += stride) std::memcpy(out, rgb, 4 * sizeof(float));
            std::memcpy(out, rgb, sizeof(Vec3));
        }
    }
}

}  // namespace
}  // namespace echolux::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace echolux {

HWY_EXPORT(rearrange_tile);

void rearrange(const Lattice& lattice, const Mosaic& mosaic, const LensletImage& image, Views& views) {
    const std::vector<Box> tiles = cut_into_tiles(views.rgb.width(), views.rgb.height(), 32, 16);
    parallel_for(tiles.size(), [&](size_t index) {
        HWY_DYNAMIC_DISPATCH(rearrange_tile)(lattice, mosaic, image, tiles[index], views);
    });
}

}  // namespace echolux
#endif
