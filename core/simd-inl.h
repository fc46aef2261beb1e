// Shared by Highway kernels. Include it after <hwy/foreach_target.h>, which reads it once for each instruction set.
#if defined(ECHOLUX_SIMD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ECHOLUX_SIMD_INL
#undef ECHOLUX_SIMD_INL
#else
#define ECHOLUX_SIMD_INL
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <algorithm>

#include "core/constants.h"

HWY_BEFORE_NAMESPACE();
namespace echolux::HWY_NAMESPACE::simd {

namespace hn = hwy::HWY_NAMESPACE;
inline constexpr hn::ScalableTag<float> floats;
inline constexpr hn::RebindToSigned<decltype(floats)> integers;
inline constexpr hn::RebindToUnsigned<decltype(floats)> words;
using Floats = hn::Vec<hn::ScalableTag<float>>;
using Words = hn::Vec<hn::ScalableTag<uint32_t>>;
using Flags = hn::Mask<hn::ScalableTag<float>>;
inline constexpr size_t lanes = hn::MaxLanes(floats);

HWY_INLINE Floats all(float value) { return hn::Set(floats, value); }

/// Walks along rows a vector at a time, never touching memory past their end:
///
///     for (Cursor x{count}; x; ++x) x.store(x.load(in) * all(2), out);
struct Cursor {
    size_t end, at = 0;

    HWY_INLINE explicit operator bool() const { return at < end; }
    HWY_INLINE void operator++() { at += lanes; }

    template <typename T>
    HWY_INLINE auto load(const T* row) const {
        const hn::Rebind<T, hn::ScalableTag<float>> tag;
        if (HWY_LIKELY(at + lanes <= end)) return hn::LoadU(tag, row + at);
        T tail[lanes] = {};
        std::copy(row + at, row + end, tail);
        return hn::LoadU(tag, tail);
    }
    /// For a row that may be absent.
    HWY_INLINE Floats load_or(const float* row, float fallback) const {
        return row == nullptr ? all(fallback) : load(row);
    }
    template <typename Vector, typename T>
    HWY_INLINE void store(Vector values, T* row) const {
        const hn::DFromV<Vector> tag;
        if (HWY_LIKELY(at + lanes <= end)) return hn::StoreU(values, tag, row + at);
        T tail[lanes];
        hn::StoreU(values, tag, tail);
        std::copy_n(tail, end - at, row + at);
    }
};

/// The coefficients run from the highest power down.
template <typename... Coefficients>
HWY_INLINE Floats polynomial(Floats x, Coefficients... coefficients) {
    // Odd and even powers go in two chains, which halves the wait for the result.
    const float values[] = {static_cast<float>(coefficients)...};
    constexpr size_t count = sizeof...(coefficients);
    const Floats x2 = x * x;
    Floats chains[2] = {all(values[0]), all(values[1])};
    HWY_UNROLL(16)
    for (size_t index = 2; index < count; ++index)
        chains[index % 2] = hn::MulAdd(chains[index % 2], x2, all(values[index]));
    return hn::MulAdd(chains[count % 2], x, chains[(count + 1) % 2]);
}

struct Phasors {
    Floats real, imaginary;
};

HWY_INLINE Phasors multiply(Phasors a, Phasors b) {
    return {a.real * b.real - a.imaginary * b.imaginary, a.real * b.imaginary + a.imaginary * b.real};
}

HWY_INLINE Floats magnitude(Phasors a) { return hn::Sqrt(a.real * a.real + a.imaginary * a.imaginary); }

/// exp(2 pi i turns), from the Taylor series of half the angle.
HWY_INLINE Phasors unit_phasors(Floats turns) {
    const Floats x = (turns - hn::Round(turns)) * all(pi_f), x2 = x * x;
    const Floats sine = x * polynomial(x2, -1.0 / 39916800, 1.0 / 362880, -1.0 / 5040, 1.0 / 120, -1.0 / 6, 1);
    const Floats cosine = polynomial(x2, 1.0 / 479001600, -1.0 / 3628800, 1.0 / 40320, -1.0 / 720, 1.0 / 24, -0.5, 1);
    return {cosine * cosine - sine * sine, all(2) * sine * cosine};
}

/// The angle in turns, from 0 to 1.
HWY_INLINE Floats turns_of(Phasors a) {
    const Floats x = hn::Abs(a.real), y = hn::Abs(a.imaginary);
    Floats turns = hn::Atan(floats, hn::Min(x, y) / hn::Max(hn::Max(x, y), all(1e-37F))) * all(1 / two_pi);
    turns = hn::IfThenElse(y > x, all(0.25F) - turns, turns);
    turns = hn::IfThenElse(a.real < all(0), all(0.5F) - turns, turns);
    return hn::IfThenElse(a.imaginary < all(0), all(1) - turns, turns);
}

}  // namespace echolux::HWY_NAMESPACE::simd
HWY_AFTER_NAMESPACE();

#endif
