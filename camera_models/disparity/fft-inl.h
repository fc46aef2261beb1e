// Include it after <hwy/foreach_target.h>, which reads it once for each instruction set.
#if defined(ECHOLUX_FFT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ECHOLUX_FFT_INL
#undef ECHOLUX_FFT_INL
#else
#define ECHOLUX_FFT_INL
#endif

#include <bit>
#include <complex>
#include <vector>

#include "core/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace echolux::HWY_NAMESPACE::simd {

/// A complex number in each lane, as kept in memory: the real parts, then the imaginary ones.
struct alignas(lanes * sizeof(float)) Pair {
    float parts[2 * lanes];
};

HWY_INLINE Phasors load(const Pair* pair) {
    return {hn::Load(floats, pair->parts), hn::Load(floats, pair->parts + lanes)};
}
HWY_INLINE void store(Phasors values, Pair* pair) {
    hn::Store(values.real, floats, pair->parts);
    hn::Store(values.imaginary, floats, pair->parts + lanes);
}

/// The forward Fourier transform of one column in each lane, by Cooley and Tukey's steps of 2, 3, 4 and 5. Libraries
/// vectorise along one signal, which costs shuffles; across columns there are none.
class ColumnFft {
public:
    /// The first length that the steps divide, with mostly the fastest one, 4.
    static size_t fast_length(size_t least) {
        const size_t unit = least < 128 ? 4 : 16;
        for (size_t length = (least + unit - 1) / unit * unit;; length += unit) {
            size_t rest = length;
            for (const size_t factor : {2, 3, 5}) {
                while (rest % factor == 0) rest /= factor;
            }
            if (rest == 1) return length;
        }
    }

    explicit ColumnFft(size_t length) {
        for (size_t k = 0; k < length; ++k) roots_.emplace_back(std::polar(1.0, -two_pi * k / length));
    }

    void transform(const Pair* in, Pair* out) const { transform(in, 1, out, roots_.size()); }

private:
    /// Transforms `count` values that lie `stride` apart.
    void transform(const Pair* in, size_t stride, Pair* out, size_t count) const {
        if (count % 5 == 0) return step<5>(in, stride, out, count / 5);
        if (count % 3 == 0) return step<3>(in, stride, out, count / 3);
        if (std::countr_zero(count) % 2 == 0) return step<4>(in, stride, out, count / 4);
        step<2>(in, stride, out, count / 2);
    }

    /// Transforms `radix` interleaved parts of `span` values each, and merges them.
    template <size_t radix>
    HWY_NOINLINE void step(const Pair* in, size_t stride, Pair* out, size_t span) const {
        Phasors terms[radix];
        if (span == 1) {
            for (size_t part = 0; part < radix; ++part) terms[part] = load(in + part * stride);
            return butterfly(terms, out, 1);
        }
        for (size_t part = 0; part < radix; ++part)
            transform(in + part * stride, stride * radix, out + part * span, span);
        const std::complex<float>* roots = roots_.data();
        for (size_t k = 0; k < span; ++k) {
            terms[0] = load(out + k);
            for (size_t part = 1; part < radix; ++part) {
                const std::complex<float> root = roots[part * k * stride];
                terms[part] = multiply(load(out + k + part * span), {all(root.real()), all(root.imag())});
            }
            butterfly(terms, out + k, span);
        }
    }

    static HWY_INLINE Phasors plus(Phasors a, Phasors b, float weight = 1) {
        return {a.real + all(weight) * b.real, a.imaginary + all(weight) * b.imaginary};
    }

    /// The transform of a few values. Frequencies k and -k are `even` -/+ i `odd`.
    template <size_t radix>
    static HWY_INLINE void butterfly(const Phasors (&terms)[radix], Pair* out, size_t span) {
        const auto store_both = [&](size_t k, Phasors even, Phasors odd) HWY_ATTR {
            store({even.real + odd.imaginary, even.imaginary - odd.real}, out + k * span);
            store({even.real - odd.imaginary, even.imaginary + odd.real}, out + (radix - k) * span);
        };
        if constexpr (radix == 2) {
            store(plus(terms[0], terms[1]), out);
            store(plus(terms[0], terms[1], -1), out + span);
        } else if constexpr (radix == 4) {
            butterfly<2>({plus(terms[0], terms[2]), plus(terms[1], terms[3])}, out, 2 * span);
            store_both(1, plus(terms[0], terms[2], -1), plus(terms[1], terms[3], -1));
        } else {
            Phasors sum = terms[0];
            for (size_t k = 1; k <= radix / 2; ++k) {
                Phasors even = terms[0], odd{all(0), all(0)};
                for (size_t j = 1; j <= radix / 2; ++j) {
                    even = plus(even, plus(terms[j], terms[radix - j]), std::cos(two_pi * j * k / radix));
                    odd = plus(odd, plus(terms[j], terms[radix - j], -1), std::sin(two_pi * j * k / radix));
                }
                store_both(k, even, odd);
                sum = plus(sum, plus(terms[k], terms[radix - k]));
            }
            store(sum, out);
        }
    }

    std::vector<std::complex<float>> roots_;  ///< of unity
};

}  // namespace echolux::HWY_NAMESPACE::simd
HWY_AFTER_NAMESPACE();

#endif
