// Include it after <hwy/foreach_target.h>, which reads it once for each instruction set.
#if defined(ECHOLUX_BLEND_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ECHOLUX_BLEND_INL
#undef ECHOLUX_BLEND_INL
#else
#define ECHOLUX_BLEND_INL
#endif

#include <array>

#include "core/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace echolux::HWY_NAMESPACE::simd {

/// Which of the numbers from `first` on are odd.
HWY_INLINE Flags odd_lanes(int first) {
    return hn::RebindMask(floats, hn::TestBit(hn::Iota(integers, 0) + hn::Set(integers, first), hn::Set(integers, 1)));
}

/// Writes a weighted sum of `Bundles`, up to the end of their last vector.
template <size_t Count>
HWY_INLINE void blend(const std::array<const float*, Count>& arrays, const std::array<float, Count>& weights,
                      size_t length, float* HWY_RESTRICT out) {
    for (size_t index = 0; index < length; index += lanes) {
        Floats sums[2] = {all(0), all(0)};
        HWY_UNROLL(16)
        for (size_t tap = 0; tap < Count; ++tap)
            sums[tap % 2] = hn::MulAdd(all(weights[tap]), hn::LoadU(floats, arrays[tap] + index), sums[tap % 2]);
        hn::StoreU(sums[0] + sums[1], floats, out + index);
    }
}

}  // namespace echolux::HWY_NAMESPACE::simd
HWY_AFTER_NAMESPACE();

#endif
