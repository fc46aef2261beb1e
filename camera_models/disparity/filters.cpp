#include "camera_models/disparity/filters.h"

#include <cmath>

#include "core/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "camera_models/disparity/filters.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which compiles this file once for each instruction set.
#include "core/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace echolux::HWY_NAMESPACE {
namespace {

using namespace simd;

template <size_t count>
struct Several {
    Floats of[count];
};

/// Window means of several quantities at once, a row at a time. The picture's edges are continued outwards.
template <size_t count>
class BoxMeans {
public:
    BoxMeans(int width, int height, int radius)
        : width_(width), height_(height), radius_(radius), columns_(width + 2 * radius + lanes, count) {}

    /// `read(x, y)` gives the quantities, and `use(x, means)` takes row y's means.
    template <typename Read, typename Use>
    HWY_INLINE void row(int y, Read read, Use use) {
        const int radius = radius_, last_row = height_ - 1;
        float* columns = columns_.row(0);
        const size_t stride = columns_.width();
        const auto read_at = [&](Cursor x, int tap) HWY_ATTR { return read(x, std::clamp(y + tap, 0, last_row)); };
        const bool slides = y == next_row_ && y > 0;
        next_row_ = y + 1;
        for (Cursor x{width_}; x; ++x) {
            float* place = columns + radius + x.at;
            Several<count> sums;
            if (slides) {
                const Several<count> entering = read_at(x, radius), leaving = read_at(x, -radius - 1);
                for (size_t n = 0; n < count; ++n)
                    sums.of[n] = hn::LoadU(floats, place + n * stride) + (entering.of[n] - leaving.of[n]);
            } else {
                sums = sum(radius, [&](int tap) HWY_ATTR { return read_at(x, tap); });
            }
            for (size_t n = 0; n < count; ++n) hn::StoreU(sums.of[n], floats, place + n * stride);
        }
        for (size_t n = 0; n < count; ++n) {
            float* first = columns + n * stride + radius;
            std::fill_n(first - radius, radius, first[0]);
            std::fill_n(first + width_, radius, first[width_ - 1]);
        }
        for (Cursor x{width_}; x; ++x) {
            auto means = sum(radius, [&](int tap) HWY_ATTR {
                Several<count> values;
                for (size_t n = 0; n < count; ++n)
                    values.of[n] = hn::LoadU(floats, columns + n * stride + radius + x.at + tap);
                return values;
            });
            for (Floats& mean : means.of) mean *= all(1.0F / square(2 * radius + 1));
            use(x, means);
        }
    }

private:
    template <typename Read>
    static HWY_INLINE Several<count> sum(int radius, Read read) {
        Several<count> sums = read(-radius);
        for (int tap = 1 - radius; tap <= radius; ++tap) {
            const Several<count> values = read(tap);
            for (size_t n = 0; n < count; ++n) sums.of[n] += values.of[n];
        }
        return sums;
    }

    size_t width_;
    int height_, radius_, next_row_ = 0;
    Image<float> columns_;
};

template <size_t count>
HWY_INLINE Several<count> load(Cursor x, const Image<float>& planes, int y) {
    Several<count> values;
    for (size_t n = 0; n < count; ++n) values.of[n] = x.load(planes.row(y, n));
    return values;
}

template <size_t count>
HWY_INLINE void store(const Several<count>& values, Cursor x, Image<float>& planes, int y) {
    for (size_t n = 0; n < count; ++n) x.store(values.of[n], planes.row(y, n));
}

void measure_windows(const Image<float>& guide, int y, int radius, float contrast, Image<float>& windows) {
    BoxMeans<9>(guide.width(), guide.height(), radius)
        .row(
            y,
            [&](Cursor x, int row) HWY_ATTR {
                const auto [r, g, b] = load<3>(x, guide, row).of;
                return Several<9>{{r, g, b, r * r, r * g, r * b, g * g, g * b, b * b}};
            },
            [&](Cursor x, const Several<9>& means) HWY_ATTR {
                const Floats r = means.of[0], g = means.of[1], b = means.of[2], floor = all(square(contrast));
                const Floats rr = means.of[3] - r * r + floor, rg = means.of[4] - r * g, rb = means.of[5] - r * b;
                const Floats gg = means.of[6] - g * g + floor, gb = means.of[7] - g * b,
                             bb = means.of[8] - b * b + floor;
                Several<9> window{{r, g, b, gg * bb - gb * gb, gb * rb - rg * bb, rg * gb - gg * rb, rr * bb - rb * rb,
                                   rg * rb - rr * gb, rr * gg - rg * rg}};
                const Floats scale = all(1) / (rr * window.of[3] + rg * window.of[4] + rb * window.of[5]);
                for (int n = 3; n < 9; ++n) window.of[n] *= scale;
                store(window, x, windows, y);
            });
}

/// `fits` is scratch memory of four planes.
void filter_plane(const Image<float>& guide, const Image<float>& windows, int radius, float* plane,
                  Image<float>& fits) {
    const size_t width = guide.width();
    BoxMeans<4> box(guide.width(), guide.height(), radius);
    for (int y = 0; y < guide.height(); ++y) {
        box.row(
            y,
            [&](Cursor x, int row) HWY_ATTR {
                const auto [r, g, b] = load<3>(x, guide, row).of;
                const Floats value = x.load(plane + row * width);
                return Several<4>{{r * value, g * value, b * value, value}};
            },
            [&](Cursor x, const Several<4>& means) HWY_ATTR {
                const auto [r, g, b, rr, rg, rb, gg, gb, bb] = load<9>(x, windows, y).of;
                const Floats mean = means.of[3];
                const Floats with_r = means.of[0] - r * mean, with_g = means.of[1] - g * mean,
                             with_b = means.of[2] - b * mean;
                const Floats per_r = rr * with_r + rg * with_g + rb * with_b,
                             per_g = rg * with_r + gg * with_g + gb * with_b,
                             per_b = rb * with_r + gb * with_g + bb * with_b;
                store<4>({{per_r, per_g, per_b, mean - per_r * r - per_g * g - per_b * b}}, x, fits, y);
            });
    }
    for (int y = 0; y < guide.height(); ++y) {
        box.row(
            y, [&](Cursor x, int row) HWY_ATTR { return load<4>(x, fits, row); },
            [&](Cursor x, const Several<4>& fit) HWY_ATTR {
                const auto [r, g, b] = load<3>(x, guide, y).of;
                x.store(fit.of[0] * r + fit.of[1] * g + fit.of[2] * b + fit.of[3], plane + y * width);
            });
    }
}

/// `padded` is the guide's planes and then the values, with NaN for `radius` pixels around and a vector more at the
/// right.
void median_row(const Image<float>& padded, int y, int radius, float contrast, std::span<float> medians) {
    const int side = 2 * radius + 1, taps = side * side;
    std::vector<float> memory(2 * taps * lanes);
    const auto value_at = [&](int tap) { return memory.data() + 2 * tap * lanes; };
    for (Cursor x{medians.size()}; x; ++x) {
        const auto read = [&](int right, int down, int plane)
                              HWY_ATTR { return hn::LoadU(floats, padded.row(y + down, plane) + x.at + right); };
        Floats half = all(0), low = all(INFINITY), high = all(-INFINITY);
        for (int tap = 0; tap < taps; ++tap) {
            Floats distance = all(0);
            for (int plane = 0; plane < 3; ++plane)
                distance += hn::Abs(read(tap % side, tap / side, plane) - read(radius, radius, plane));
            const Floats value = read(tap % side, tap / side, 3);
            const Flags known = hn::Abs(value) < all(INFINITY);
            const Floats likeness = hn::Max(all(1) - distance * all(1 / (3 * contrast)), all(0.01F));
            const Floats weight = hn::IfThenElseZero(known, likeness * likeness);
            hn::StoreU(hn::IfThenElse(known, value, all(INFINITY)), floats, value_at(tap));
            hn::StoreU(weight, floats, value_at(tap) + lanes);
            half += weight * all(0.5F);
            low = hn::IfThenElse(known, hn::Min(low, value), low);
            high = hn::IfThenElse(known, hn::Max(high, value), high);
        }
        // The median lies from low to high. Each round halves that span and draws its ends in to values of the window.
        while (!hn::AllFalse(floats, low < high)) {
            const Floats halfway = low * all(0.5F) + high * all(0.5F),
                         middle = hn::IfThenElse(halfway < high, halfway, low);
            Floats weight = all(0), under = low, over = high;
            for (int tap = 0; tap < taps; ++tap) {
                const Floats value = hn::LoadU(floats, value_at(tap));
                const Flags is_under = value <= middle;
                weight += hn::IfThenElseZero(is_under, hn::LoadU(floats, value_at(tap) + lanes));
                under = hn::IfThenElse(is_under, hn::Max(under, value), under);
                over = hn::IfThenElse(is_under, over, hn::Min(over, value));
            }
            high = hn::IfThenElse(weight >= half, under, high);
            low = hn::IfThenElse(weight >= half, low, over);
        }
        x.store(hn::IfThenElse(half > all(0), low, all(NAN)), medians.data());
    }
}

}  // namespace
}  // namespace echolux::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace echolux {

HWY_EXPORT(measure_windows);
HWY_EXPORT(filter_plane);
HWY_EXPORT(median_row);

GuidedFilter::GuidedFilter(const Image<float>& guide, int radius_px, float contrast)
    : guide_(guide), radius_px_(radius_px), windows_(Image<float>::unset(guide.width(), guide.height(), 9)) {
    parallel_for(guide.height(),
                 [&](size_t y) { HWY_DYNAMIC_DISPATCH(measure_windows)(guide, y, radius_px, contrast, windows_); });
}

void GuidedFilter::apply(Image<float>& planes) const {
    const int batches = std::min(planes.planes(), 2 * thread_count());
    parallel_for(batches, [&](size_t batch) {
        auto fits = Image<float>::unset(planes.width(), planes.height(), 4);
        for (int plane = batch; plane < planes.planes(); plane += batches)
            HWY_DYNAMIC_DISPATCH(filter_plane)(guide_, windows_, radius_px_, planes.row(0, plane), fits);
    });
}

Image<float> weighted_median(const Image<float>& values, const Image<float>& guide, int radius_px, float contrast) {
    constexpr int widest_vector = 16;
    const int width = values.width(), height = values.height();
    auto padded = Image<float>::unset(width + 2 * radius_px + widest_vector, height + 2 * radius_px, 4);
    std::ranges::fill(padded.values(), NAN);
    for (int plane = 0; plane < 4; ++plane) {
        for (int y = 0; y < height; ++y)
            std::copy_n(plane < 3 ? guide.row(y, plane) : values.row(y), width,
                        padded.row(y + radius_px, plane) + radius_px);
    }
    auto medians = Image<float>::unset(width, height);
    parallel_for(height, [&](size_t y) {
        HWY_DYNAMIC_DISPATCH(median_row)(padded, y, radius_px, contrast, std::span(medians.row(y), width));
    });
    return medians;
}

}  // namespace echolux
#endif
