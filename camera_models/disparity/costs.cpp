#include "camera_models/disparity/costs.h"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "camera_models/disparity/costs.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which compiles this file once for each instruction set.
#include "core/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace echolux::HWY_NAMESPACE {
namespace {

using namespace simd;

/// A description is one row of each. `above`, `level` and `below` are grey.
enum Part { red, green, blue, above, level, below, slope_x, slope_y, census, mean, inverse_contrast, parts };

/// Rows have margins, so that a whole vector can be loaded at any pixel or its neighbour.
constexpr size_t margin = 16;
constexpr size_t stride_of(size_t width) { return (width + margin - 1) / margin * margin + 2 * margin; }

struct Place {
    const float* first;
    size_t stride;

    HWY_INLINE Floats operator[](int part) const { return hn::LoadU(floats, first + part * stride); }
    /// One of the 3x3 grey values around it.
    HWY_INLINE Floats window(int index) const {
        return hn::LoadU(floats, first + (above + index / 3) * stride + index % 3 - 1);
    }
};

size_t size_of_description(int width) { return parts * stride_of(width) + margin; }

void describe(const Image<float>& rgb, int y, float tolerance, float* description) {
    const size_t width = rgb.width(), stride = stride_of(width);
    const auto row = [&](int part) { return description + margin + part * stride; };
    for (const int channel : {red, green, blue}) std::copy_n(rgb.row(y, channel), width, row(channel));
    for (const int part : {above, level, below}) {
        const float* source = rgb.row(std::clamp(y + part - level, 0, rgb.height() - 1));
        const size_t plane = rgb.pixel_count();
        float* grey = row(part);
        for (Cursor x{width}; x; ++x)
            hn::StoreU((x.load(source) + x.load(source + plane) + x.load(source + 2 * plane)) * all(1.0F / 3), floats,
                       grey + x.at);
        grey[-1] = grey[0];
        grey[width] = grey[width - 1];
    }
    for (size_t x = 0; x < width; x += lanes) {
        const Place place{row(0) + x, stride};
        const Floats centre = place[level];
        Floats sum = all(0), squares = all(0);
        Words bits = hn::Zero(words);
        HWY_UNROLL(9)
        for (int index = 0; index < 9; ++index) {
            const Floats step = place.window(index) - centre;
            sum += step;
            squares += step * step;
            bits = bits + bits + hn::ShiftRight<31>(hn::BitCast(words, step));
        }
        // The floor keeps flat windows, which hold only noise, from correlating.
        const Floats spread = squares - sum * sum * all(1.0F / 9) + all(square(0.05F * tolerance));
        hn::StoreU(place.window(5) - place.window(3), floats, row(slope_x) + x);
        hn::StoreU(place.window(7) - place.window(1), floats, row(slope_y) + x);
        hn::StoreU(hn::BitCast(floats, bits), floats, row(census) + x);
        hn::StoreU(centre + sum * all(1.0F / 9), floats, row(mean) + x);
        hn::StoreU(all(1) / hn::Sqrt(spread), floats, row(inverse_contrast) + x);
    }
}

HWY_INLINE Floats difference(Place a, Place b, int part) { return hn::Abs(a[part] - b[part]); }

HWY_INLINE Floats differing_bits(Place a, Place b) {
    const Words count = hn::PopulationCount(hn::BitCast(words, hn::Xor(a[census], b[census])));
    return hn::ConvertTo(floats, hn::BitCast(integers, count));
}

HWY_INLINE Floats correlation(Place a, Place b) {
    const Floats centre = a[mean];
    Floats sum = all(0);
    HWY_UNROLL(9)
    for (int index = 0; index < 9; ++index) sum = hn::MulAdd(a.window(index) - centre, b.window(index) - centre, sum);
    return sum * a[inverse_contrast] * b[inverse_contrast];
}

void subtract(const RowMatch& shared, std::span<float* const> totals) {
    const RowMatch match = shared;  // a copy, which no store can alias
    CostWeights used;
    for (const CostWeights& blend : match.blends)
        used = {used.sad + blend.sad, used.grad + blend.grad, used.census + blend.census, used.zncc + blend.zncc};
    const size_t stride = stride_of(match.width), left = std::max(0, match.offset_px);
    const auto likeness = [](Floats cost, float most)
                              HWY_ATTR { return hn::Max(hn::NegMulAdd(cost, all(1 / most), all(1)), all(0)); };
    const int right = std::clamp(match.width + match.offset_px, 0, match.width);
    for (Cursor x{static_cast<size_t>(right), left}; x; ++x) {
        const Place a{match.reference + margin + x.at, stride},
            b{match.target + margin + x.at - match.offset_px, stride};
        Floats sad = all(0), grad = all(0), bits = all(0), zncc = all(0);
        if (used.sad > 0)
            sad =
                likeness(difference(a, b, red) + difference(a, b, green) + difference(a, b, blue), 3 * match.tolerance);
        if (used.grad > 0) grad = likeness(difference(a, b, slope_x) + difference(a, b, slope_y), 2 * match.tolerance);
        if (used.census > 0) bits = likeness(differing_bits(a, b), 8);
        if (used.zncc > 0) zncc = hn::Max(correlation(a, b), all(0));
        for (size_t index = 0; index < totals.size(); ++index) {
            const CostWeights& blend = match.blends[index];
            x.store(x.load(totals[index]) - (all(blend.sad) * sad + all(blend.grad) * grad + all(blend.census) * bits +
                                             all(blend.zncc) * zncc),
                    totals[index]);
        }
    }
}

void pick(const Image<float>& a, const Image<float>& b, float share_of_b, int y, float* labels, float* margins) {
    const int count = a.planes();
    for (Cursor x{static_cast<size_t>(a.width())}; x; ++x) {
        const auto cost_of = [&](int label) HWY_ATTR {
            return x.load(a.row(y, label)) * all(1 - share_of_b) + x.load(b.row(y, label)) * all(share_of_b);
        };
        Floats previous = cost_of(0), current = cost_of(1), sum = all(0);
        Floats winner = all(1), least = all(INFINITY), before = all(0), after = all(0);
        for (int label = 1; label + 1 < count; ++label) {
            const Floats next = cost_of(label + 1);
            const Flags wins = current < least;
            winner = hn::IfThenElse(wins, all(label), winner);
            before = hn::IfThenElse(wins, previous, before);
            after = hn::IfThenElse(wins, next, after);
            least = hn::Min(least, current);
            sum += current;
            previous = current;
            current = next;
        }
        const Floats step = (before - after) / hn::Max(all(2) * (hn::Max(before, after) - least), all(1e-12F));
        x.store(winner + hn::Clamp(step, all(-0.5F), all(0.5F)), labels);
        x.store(sum * all(1.0F / (count - 2)) - least, margins);
    }
}

void roots_of(std::span<const float> values, float gain, float* roots) {
    for (Cursor x{values.size()}; x; ++x) {
        const Floats value = x.load(values.data()) * all(gain);
        // A lamp's ringing would reach far, so it is clipped.
        x.store(hn::Sqrt(hn::IfThenElseZero(value > all(0), hn::Min(value, all(4)))), roots);
    }
}

}  // namespace
}  // namespace echolux::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace echolux {

HWY_EXPORT(describe);
HWY_EXPORT(subtract);
HWY_EXPORT(pick);
HWY_EXPORT(roots_of);

size_t description_size(int width) { return HWY_STATIC_DISPATCH(size_of_description)(width); }

void describe_row(const Image<float>& rgb_planes, int y, float tolerance, float* description) {
    HWY_DYNAMIC_DISPATCH(describe)(rgb_planes, y, tolerance, description);
}

void subtract_likeness(const RowMatch& match, std::span<float* const> totals) {
    HWY_DYNAMIC_DISPATCH(subtract)(match, totals);
}

void pick_winners(const Image<float>& a, const Image<float>& b, float share_of_b, int y, float* labels,
                  float* margins) {
    HWY_DYNAMIC_DISPATCH(pick)(a, b, share_of_b, y, labels, margins);
}

void take_roots(std::span<const float> values, float gain, float* roots) {
    HWY_DYNAMIC_DISPATCH(roots_of)(values, gain, roots);
}

}  // namespace echolux
#endif
