#include "camera_models/lenslet/interleave.h"

#include <hwy/cache_control.h>

#include <cstring>

#include "camera_models/lenslet/bundles.h"
#include "core/colour.h"
#include "core/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "camera_models/lenslet/interleave.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which compiles this file once for each instruction set.
#include "camera_models/lenslet/blend-inl.h"

HWY_BEFORE_NAMESPACE();
namespace echolux::HWY_NAMESPACE {
namespace {

using namespace simd;

/// What one lenslet sees in each direction: [row][column][colour], with the centre direction in the middle.
struct Directions {
    const float* values;
    int rows, columns;
    float per_px;  ///< samples for each pixel of the sensor
};

/// One tile of the sensor, with room around it for the micro-images that cross its edge.
class Canvas {
public:
    Canvas(const Lattice& lattice, const Mosaic& mosaic, Box tile)
        : lattice_(lattice),
          mosaic_(mosaic),
          tile_(tile),
          reach_(lattice.reach_px() + Point{1e-3, 1e-3}),
          margin_(2 * std::max(reach_.x, reach_.y) + 2),
          values_(Image<float>::unset(tile.width() + 2 * margin_ + lanes, tile.height() + 2 * margin_)) {}

    /// The corners between which lie the centres of its micro-images.
    Point low_px() const { return Point{tile_.left - 0.0, tile_.top - 0.0} - reach_; }
    Point high_px() const { return Point{tile_.right - 1.0, tile_.bottom - 1.0} + reach_; }

    /// A micro-image is its lenslet's directions, shifted by the fraction of a pixel at which its centre lies.
    template <int Colours>
    void paint(Point centre, const Directions& directions) {
        const int left = std::ceil(centre.x - reach_.x), right = std::floor(centre.x + reach_.x);
        for (int x = left; x <= right; x += lanes) {
            const Floats dx = hn::Iota(floats, 0) + all(x - centre.x);
            Floats lines[Vignetting::most_samples][2];
            shift_along_x<Colours>(directions, x, dx, lines);
            paint_columns(centre, directions, x, dx, lines);
        }
    }

    void hand_over(const RunSink& sink) {
        for (int y = tile_.top; y < tile_.bottom; ++y)
            sink(tile_.left, y, {at(tile_.left, y), static_cast<size_t>(tile_.width())});
    }

private:
    float* at(int x, int y) { return &values_.at(x - tile_.left + margin_, y - tile_.top + margin_); }

    /// Each row of directions at these pixels, in the colours of the sensor's even rows and of its odd ones. Past the
    /// outermost direction the slope goes on for one step, or decoding would pull that view towards the centre.
    template <int Colours>
    HWY_INLINE void shift_along_x(const Directions& directions, int x, Floats dx, Floats (*lines)[2]) const {
        const int columns = directions.columns;
        const float beyond = columns > 1 ? 1 : 0;
        const Floats place =
            hn::Clamp(dx * all(directions.per_px) + all((columns - 1) / 2.0F), all(-beyond), all(columns - 1 + beyond));
        const Floats first = hn::Clamp(hn::Floor(place), all(0), all(std::max(columns - 2, 0))), share = place - first;
        Floats weights[Vignetting::most_samples];
        for (int column = 0; column < columns; ++column) {
            weights[column] = hn::IfThenElse(first == all(column), all(1) - share,
                                             hn::IfThenElseZero(first == all(column - 1), share));
        }
        const Flags in_blue_column = odd_lanes(x - mosaic_.red_x);
        // Three sums run side by side: the colours of one row, or three rows of one colour.
        for (int row = 0; row < directions.rows; row += 3 / Colours) {
            const auto row_of = [&](int k) { return Colours == 1 ? std::min(row + k, directions.rows - 1) : row; };
            Floats sums[3] = {all(0), all(0), all(0)};
            for (int column = 0; column < columns; ++column) {
                for (int k = 0; k < 3; ++k) {
                    const float value = directions.values[(row_of(k) * columns + column) * Colours + k % Colours];
                    sums[k] = hn::MulAdd(weights[column], all(value), sums[k]);
                }
            }
            if constexpr (Colours == 1) {
                for (int k = 0; k < 3; ++k) lines[row_of(k)][0] = lines[row_of(k)][1] = sums[k];
            } else {
                lines[row][mosaic_.red_y] = hn::IfThenElse(in_blue_column, sums[1], sums[0]);
                lines[row][1 - mosaic_.red_y] = hn::IfThenElse(in_blue_column, sums[2], sums[1]);
            }
        }
    }

    HWY_INLINE void paint_columns(Point centre, const Directions& directions, int x, Floats dx,
                                  const Floats (*lines)[2]) {
        // How far each pixel lies towards each neighbour, as a share of the way to it.
        Floats towards[3], per_row[3];
        const int top = std::ceil(centre.y - reach_.y), bottom = std::floor(centre.y + reach_.y);
        float dy = top - centre.y;
        for (int k = 0; k < 3; ++k) {
            per_row[k] = all(sides_[k].y);
            towards[k] = dx * all(sides_[k].x) + all(dy) * per_row[k];
        }
        const int last = directions.rows - 1;
        const float per_px = directions.per_px;
        const size_t stride = values_.width();
        float* out = at(x, top);
        for (int y = top; y <= bottom; ++y, ++dy, out += stride) {
            const float place = std::clamp(dy * per_px + last / 2.0F, -1.0F, last + 1.0F);
            const int first = std::max(std::min(static_cast<int>(place), last - 1), 0);
            const Floats share = all(place - first);
            const Floats value =
                lines[first][y & 1] * (all(1) - share) + lines[std::min(first + 1, last)][y & 1] * share;
            const Floats farthest = hn::Max(hn::Abs(towards[0]), hn::Max(hn::Abs(towards[1]), hn::Abs(towards[2])));
            // Neighbours overlap by a hair, so that rounding leaves no pixel out.
            hn::BlendedStore(hn::Max(value, all(0)), farthest <= all(0.50002F), floats, out);
            for (int k = 0; k < 3; ++k) towards[k] += per_row[k];
        }
    }

    const Lattice& lattice_;
    const Mosaic mosaic_;
    const Box tile_;
    const Point reach_;
    const int margin_;
    const std::array<Point, 3> sides_ = lattice_.sides();
    Image<float> values_;
};

/// Catmull-Rom. A view's pixel is already as wide as a lenslet, so a linear kernel would blur it twice.
std::array<float, 4> cubic_weights(float t) {
    return {t * ((2 - t) * t - 1) / 2, (t * t * (3 * t - 5) + 2) / 2, t * ((4 - 3 * t) * t + 1) / 2,
            t * t * (t - 1) / 2};
}

/// A part of the views with all directions of a pixel side by side, so that vectors run across them. It slides down
/// the views, holding only the last `depth` rows, which then stay in the cache.
template <int Colours>
class Patch {
public:
    Patch(const Image<Vec3>& rgb, Box box, int depth)
        : rgb_(rgb), box_(box), depth_(depth), next_y_(box.top), values_(rgb.planes() * Colours, box.width() * depth) {}

    HWY_INLINE void sample(Point view_px, float* out) {
        const int left = std::floor(view_px.x), top = std::floor(view_px.y);
        while (next_y_ <= top + 2) read_row(next_y_++);
        const auto along = cubic_weights(view_px.x - left), down = cubic_weights(view_px.y - top);
        std::array<const float*, 16> arrays;
        std::array<float, 16> weights;
        for (int y = 0; y < 4; ++y) {
            const float* first = at(left - 1, top - 1 + y);
            for (int x = 0; x < 4; ++x) {
                arrays[4 * y + x] = first + x * values_.stride();
                weights[4 * y + x] = along[x] * down[y];
            }
        }
        blend(arrays, weights, rgb_.planes() * Colours, out);
    }

private:
    float* at(int x, int y) { return values_[(y - box_.top) % depth_ * box_.width() + x - box_.left]; }
    const Vec3* source(int y, int view) const { return rgb_.row(std::clamp(y, 0, rgb_.height() - 1), view); }

    void read_row(int y) {
        const int left = std::max(box_.left, 0), right = std::min(box_.right, rgb_.width()), count = rgb_.planes();
        const size_t stride = values_.stride();
        float* const first = at(left, y);
        for (int view = 0; view < count; ++view) {
            // These runs are too short and too many for the processor to foresee.
            constexpr int lead = 8;
            const Vec3* later = view + lead < count ? source(y, view + lead) : source(y + 1, (view + lead) % count);
            for (int x = left; x < right; x += 4) hwy::Prefetch(later + x);
            const Vec3 *rgb = source(y, view) + left, *last = rgb + (right - left - 1);
            float* out = first + view * Colours;
            if constexpr (Colours == 3) {
                // Four floats move faster than three, and the next view overwrites the fourth.
                for (; rgb < last; ++rgb, out += stride) std::memcpy(out, rgb, 4 * sizeof(float));
                std::memcpy(out, rgb, sizeof(Vec3));
            } else {
                for (; rgb <= last; ++rgb, out += stride) *out = luminance(*rgb);
            }
        }
        for (int x = box_.left; x < left; ++x) std::copy_n(first, stride, at(x, y));
        for (int x = right; x < box_.right; ++x) std::copy_n(at(right - 1, y), stride, at(x, y));
    }

    const Image<Vec3>& rgb_;
    Box box_;
    int depth_, next_y_;
    Bundles values_;
};

template <int Colours>
void paint_views(Canvas& canvas, const Lattice& lattice, const Views& views) {
    const Point low = lattice.view_from_sensor(canvas.low_px()), high = lattice.view_from_sensor(canvas.high_px());
    const auto below = [](double value) { return static_cast<int>(std::floor(value)); };
    const Box box{below(low.x) - 1, below(low.y) - 1, below(high.x) + 3, below(high.y) + 3};
    const Point along = lattice.centre(1, 0) - lattice.centre(0, 0);
    Patch<Colours> patch(views.rgb, box, 5 + below(box.width() * std::abs(along.y / along.x)));
    Bundles seen(views.grid.count() * Colours, 1);
    for (const Point centre : lattice.centres_between(canvas.low_px(), canvas.high_px())) {
        patch.sample(lattice.view_from_sensor(centre), seen[0]);
        canvas.paint<Colours>(centre, {seen[0], views.grid.rows, views.grid.columns, 1});
    }
}

void interleave_tile(const Lattice& lattice, const Mosaic& mosaic, const Views& views, Box tile, const RunSink& sink) {
    Canvas canvas(lattice, mosaic, tile);
    (mosaic.is_bayer ? paint_views<3> : paint_views<1>)(canvas, lattice, views);
    canvas.hand_over(sink);
}

void vignette_tile(const Lattice& lattice, const Vignetting& vignetting, const Bundles& maps, Box tile,
                   const RunSink& sink) {
    Canvas canvas(lattice, {}, tile);
    const int side = vignetting.gain.width();
    Bundles seen(side * side, 1);
    for (const Point centre : lattice.centres_between(canvas.low_px(), canvas.high_px())) {
        const auto [zones, weights] = vignetting.zones_at(lattice, centre);
        blend<4>({maps[zones[0]], maps[zones[1]], maps[zones[2]], maps[zones[3]]}, weights, side * side, seen[0]);
        canvas.paint<1>(centre, {seen[0], side, side, vignetting.samples_per_px(lattice)});
    }
    canvas.hand_over(sink);
}

}  // namespace
}  // namespace echolux::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace echolux {
namespace {

std::vector<Box> sensor_tiles(const Lattice& lattice) {
    return cut_into_tiles(lattice.width(), lattice.height(), 32 * lattice.pitch_px(), 16 * lattice.pitch_px());
}

}  // namespace

HWY_EXPORT(interleave_tile);
HWY_EXPORT(vignette_tile);

void interleave(const Lattice& lattice, const Mosaic& mosaic, const Views& views, const RunSink& sink) {
    const std::vector<Box> tiles = sensor_tiles(lattice);
    parallel_for(tiles.size(), [&](size_t index) {
        HWY_DYNAMIC_DISPATCH(interleave_tile)(lattice, mosaic, views, tiles[index], sink);
    });
}

void interleave(const Lattice& lattice, const Vignetting& vignetting, const RunSink& sink) {
    Bundles maps(vignetting.gain.pixel_count(), vignetting.gain.planes());
    for (int zone = 0; zone < vignetting.gain.planes(); ++zone)
        std::ranges::copy(vignetting.gain.plane(zone), maps[zone]);
    const std::vector<Box> tiles = sensor_tiles(lattice);
    parallel_for(tiles.size(), [&](size_t index) {
        HWY_DYNAMIC_DISPATCH(vignette_tile)(lattice, vignetting, maps, tiles[index], sink);
    });
}

}  // namespace echolux
#endif
