#pragma once

#include <cstddef>

namespace echolux {

/// A vector register that passes for a real number, so that KissFFT's template transforms a column in each lane.
/// It uses the compiler's generic vectors, since std::complex cannot inline code that is tied to an instruction set.
template <size_t count>
struct alignas(count * sizeof(float)) Lanes {
    using Vector [[gnu::vector_size(count * sizeof(float))]] = float;
    Vector values;

    Lanes(float value = 0) : values(value - Vector{}) {}
    /// Copying by hand has every instruction set pass it in the same way.
    Lanes(const Lanes& other) : values(other.values) {}  // NOLINT(modernize-use-equals-default)
    Lanes& operator=(const Lanes&) = default;

    /// For the library's table of sines, which is the same in all lanes.
    operator float() const { return *data(); }
    float* data() { return reinterpret_cast<float*>(&values); }
    const float* data() const { return reinterpret_cast<const float*>(&values); }

    Lanes& operator+=(const Lanes& other) { return values += other.values, *this; }
    Lanes& operator-=(const Lanes& other) { return values -= other.values, *this; }
    Lanes& operator*=(const Lanes& other) { return values *= other.values, *this; }
    friend Lanes operator+(Lanes a, const Lanes& b) { return a += b; }
    friend Lanes operator-(Lanes a, const Lanes& b) { return a -= b; }
    friend Lanes operator*(Lanes a, const Lanes& b) { return a *= b; }
    friend Lanes operator*(Lanes a, float b) { return a *= b; }
    friend Lanes operator*(size_t a, Lanes b) { return b *= a; }
    friend Lanes operator-(const Lanes& a) { return Lanes() - a; }
};

}  // namespace echolux
