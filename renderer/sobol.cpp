#include "renderer/sobol.h"

#include <array>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "renderer/sobol.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which compiles this file once for each instruction set.
#include "core/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace echolux::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Words = hn::ScalableTag<uint32_t>;
using Floats = hn::ScalableTag<float>;

/// A primitive polynomial over GF(2) with its starting numbers, as Joe and Kuo chose them.
struct Polynomial {
    int degree;
    uint32_t inner_terms;
    std::array<uint32_t, 5> start;
};
constexpr Polynomial polynomials[sobol_dimensions - 1] = {
    {1, 0, {1}},          {2, 1, {1, 3}},        {3, 1, {1, 3, 1}},       {3, 2, {1, 1, 1}},
    {4, 1, {1, 1, 3, 3}}, {4, 4, {1, 3, 5, 13}}, {5, 2, {1, 1, 5, 5, 17}}};

/// What each bit of an index adds to each dimension. The fraction's first binary digit is in the lowest bit.
constexpr auto generators = [] {
    std::array<std::array<uint32_t, 32>, sobol_dimensions> table{};
    for (int bit = 0; bit < 32; ++bit) table[0][bit] = 1U << bit;
    for (int dimension = 1; dimension < sobol_dimensions; ++dimension) {
        const auto& [degree, inner_terms, start] = polynomials[dimension - 1];
        auto& column = table[dimension];
        for (int bit = 0; bit < degree; ++bit) {
            for (int digit = 0; digit <= bit; ++digit) column[bit] |= (start[bit] >> (bit - digit) & 1) << digit;
        }
        for (int bit = degree; bit < 32; ++bit) {
            column[bit] = column[bit - degree] ^ column[bit - degree] << degree;
            for (int term = 1; term < degree; ++term)
                column[bit] ^= (inner_terms >> (degree - 1 - term) & 1) * column[bit - term];
        }
    }
    return table;
}();

/// Flips each bit by a hash of the bits below it, since sums and even products carry only upwards (Laine and Karras).
hn::Vec<Words> scramble(hn::Vec<Words> digits, uint64_t seed) {
    const Words d;
    digits = hn::Xor(digits, hn::Mul(digits, hn::Set(d, 0x3d20adea)));
    digits = hn::Mul(hn::Add(digits, hn::Set(d, static_cast<uint32_t>(seed))),
                     hn::Set(d, static_cast<uint32_t>(seed >> 32) | 1));
    digits = hn::Xor(digits, hn::Mul(digits, hn::Set(d, 0x05526c56)));
    return hn::Xor(digits, hn::Mul(digits, hn::Set(d, 0x53a22864)));
}

template <int shift>
hn::Vec<Words> swap_bits(hn::Vec<Words> bits, uint32_t mask) {
    const auto low = hn::Set(Words(), mask);
    return hn::Or(hn::ShiftLeft<shift>(hn::And(bits, low)), hn::And(hn::ShiftRight<shift>(bits), low));
}

hn::Vec<Floats> to_fraction(hn::Vec<Words> digits) {
    digits = swap_bits<4>(swap_bits<2>(swap_bits<1>(digits, 0x55555555), 0x33333333), 0x0f0f0f0f);
    digits = swap_bits<16>(swap_bits<8>(digits, 0x00ff00ff), 0x0000ffff);
    const auto top = hn::BitCast(hn::RebindToSigned<Words>(), hn::ShiftRight<8>(digits));
    return hn::Mul(hn::ConvertTo(Floats(), top), hn::Set(Floats(), 0x1p-24F));
}

Image<float> make_points(RandomKey key, uint32_t first, int count, int dimensions) {
    const Words d;
    auto points = Image<float>::unset(count, dimensions);
    const int index_bits = std::bit_width(first + count - 1);
    for (int dimension = 0; dimension < dimensions; ++dimension) {
        const uint64_t seed = key.with(dimension).bits();
        for (simd::Cursor column{static_cast<size_t>(count)}; column; ++column) {
            const auto index = hn::Iota(d, first + column.at);
            auto digits = hn::Zero(d);
            for (int bit = 0; bit < index_bits; ++bit) {
                const auto is_set = hn::TestBit(index, hn::Set(d, 1U << bit));
                digits = hn::Xor(digits, hn::IfThenElseZero(is_set, hn::Set(d, generators[dimension][bit])));
            }
            column.store(to_fraction(scramble(digits, seed)), points.row(dimension));
        }
    }
    return points;
}

Image<float> make_turns(const Image<float>& points, int row) {
    const Floats d;
    const int count = points.width();
    auto turns = Image<float>::unset(count, 2);
    for (simd::Cursor column{static_cast<size_t>(count)}; column; ++column) {
        const auto angle_rad = hn::Mul(column.load(points.row(row)), hn::Set(d, 2 * pi_f));
        column.store(hn::Cos(d, angle_rad), turns.row(0));
        column.store(hn::Sin(d, angle_rad), turns.row(1));
    }
    return turns;
}

}  // namespace
}  // namespace echolux::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace echolux {

HWY_EXPORT(make_points);
HWY_EXPORT(make_turns);

Image<float> sobol_points(RandomKey key, uint32_t first, int count, int dimensions) {
    return HWY_DYNAMIC_DISPATCH(make_points)(key, first, count, dimensions);
}

Image<float> turns_of(const Image<float>& points, int row) { return HWY_DYNAMIC_DISPATCH(make_turns)(points, row); }

}  // namespace echolux
#endif
