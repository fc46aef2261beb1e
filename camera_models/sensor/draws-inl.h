// Random numbers on vectors, each a function of a key and a pixel's index. Include it after <hwy/foreach_target.h>,
// which reads it once for each instruction set.
#if defined(ECHOLUX_DRAWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ECHOLUX_DRAWS_INL
#undef ECHOLUX_DRAWS_INL
#else
#define ECHOLUX_DRAWS_INL
#endif

#include <span>

#include "core/random.h"
#include "core/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace echolux::HWY_NAMESPACE {

using namespace simd;

HWY_INLINE Words word(uint32_t value) { return hn::Set(words, value); }

/// Wellons's three-round integer hash of the pixel's index. Half of the key enters after the first round, so that two
/// keys' streams are not shifted copies of each other.
HWY_INLINE Words random_bits(RandomKey key, size_t pixel) {
    Words bits = hn::Iota(words, 0) + word(pixel + key.bits());  // Highway builds any other Iota in memory
    bits = (bits ^ hn::ShiftRight<17>(bits)) * word(0xed5ad4bb);
    bits = ((bits ^ hn::ShiftRight<11>(bits)) + word(key.bits() >> 32)) * word(0xac4c1b51);
    bits = (bits ^ hn::ShiftRight<15>(bits)) * word(0x31848bab);
    return bits ^ hn::ShiftRight<14>(bits);
}

/// Strictly between 0 and 1, from the low 23 bits.
HWY_INLINE Floats uniform(Words bits) {
    return hn::BitCast(floats, (bits & word(0x7fffff)) | word(0x3f800000)) - all(1 - 0x1p-24F);
}

/// Within 1e-6, and quicker than Highway's: the exponent, and a polynomial in a mantissa from 2/3 to 4/3.
HWY_INLINE Floats rough_log(Floats value) {
    const auto bits = hn::BitCast(integers, value);
    const auto exponent = hn::ShiftRight<23>(bits - hn::BitCast(integers, all(2 / 3.0F)));
    const Floats x = hn::BitCast(floats, bits - hn::ShiftLeft<23>(exponent)) - all(1);
    return hn::ConvertTo(floats, exponent) * all(std::numbers::ln2) +
           x * polynomial(x, 0.1711123, -0.1940786, 0.1979503, -0.2484163, 0.3333799, -0.5000224, 0.9999998);
}

HWY_INLINE Floats tail_depth(Words bits) {
    const Floats tail = uniform(bits);
    return hn::Neg(rough_log(tail * (all(2) - tail)));
}

/// Giles's approximation of the inverse error function ("Approximating the erfinv function", 2010). The top bit is the
/// sign, and the tails end at 5.4.
HWY_INLINE Floats normal(Words bits, Floats w) {
    Floats ratio = polynomial(w - all(2.5F), 2.81022636e-08, 3.43273939e-07, -3.5233877e-06, -4.39150654e-06,
                              0.00021858087, -0.00125372503, -0.00417768164, 0.246640727, 1.50140941);
    if (const Flags far = w > all(5); !hn::AllFalse(floats, far)) {
        const Floats far_ratio =
            polynomial(hn::Sqrt(w) - all(3), -0.000200214257, 0.000100950558, 0.00134934322, -0.00367342844,
                       0.00573950773, -0.0076224613, 0.00943887047, 1.00167406, 2.83297682);
        ratio = hn::IfThenElse(far, far_ratio, ratio);
    }
    return hn::CopySign(ratio * (all(1) - uniform(bits)) * all(std::numbers::sqrt2), hn::BitCast(floats, bits));
}

/// Small means walk up the cumulative distribution; the others take its normal expansion to second order.
inline Floats poisson(Floats mean, Words bits) {
    const Flags small = mean < all(12);
    const Floats z = normal(bits, tail_depth(bits)), root = hn::Sqrt(hn::Max(mean, all(1)));
    const Floats large =
        mean + root * z + polynomial(z * z, 1.0 / 6, 1.0 / 3) - z * polynomial(z * z, 1.0 / 72, 1.0 / 36) / root;
    Floats count = all(0), chance = hn::Exp(floats, hn::Neg(hn::Min(mean, all(12))));
    Floats left = hn::IfThenElseZero(small, uniform(bits) - chance);
    for (int next = 1;; ++next) {
        const Flags goes_on = hn::And(left > all(0), chance > all(1e-7F));
        if (hn::AllFalse(floats, goes_on)) break;
        count += hn::IfThenElseZero(goes_on, all(1));
        chance = hn::IfThenElseZero(goes_on, chance * mean * all(1.0F / next));
        left -= chance;
    }
    return hn::IfThenElse(small, count, hn::Max(hn::Floor(large), all(0)));
}

/// One draw is a long chain of dependent steps. Cut into three loops, many draws overlap.
inline void draw_run(RandomKey key, size_t first_pixel, std::span<float> normals) {
    constexpr size_t batch = 32;
    Words bits[batch];
    Floats depths[batch];
    for (Cursor x{normals.size()}; x;) {
        const size_t count = std::min(batch, (x.end - x.at + lanes - 1) / lanes);
        for (size_t index = 0; index < count; ++index)
            bits[index] = random_bits(key, first_pixel + x.at + index * lanes);
        for (size_t index = 0; index < count; ++index) depths[index] = tail_depth(bits[index]);
        for (size_t index = 0; index < count; ++index, ++x) x.store(normal(bits[index], depths[index]), normals.data());
    }
}

}  // namespace echolux::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
