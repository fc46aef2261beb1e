#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <type_traits>
#include <vector>

#include "core/geometry.h"

namespace echolux {

/// The kinds of number that our arrays hold.
enum class Scalar { u8, i8, i16, u16, i32, u32, i64, u64, f32, f64 };

constexpr size_t size_of(Scalar scalar) {
    return std::array<size_t, 10>{1, 1, 2, 2, 4, 4, 8, 8, 4, 8}[static_cast<size_t>(scalar)];
}

/// The kind of number that a T is, or is made of.
template <typename T>
constexpr Scalar scalar_of() {
    if constexpr (requires { T::x; }) {
        return scalar_of<decltype(T::x)>();
    } else if constexpr (requires { typename T::value_type; }) {
        return scalar_of<typename T::value_type>();
    } else if constexpr (std::is_floating_point_v<T>) {
        return sizeof(T) == 4 ? Scalar::f32 : Scalar::f64;
    } else if constexpr (std::is_signed_v<T>) {
        return sizeof(T) == 1 ? Scalar::i8 : sizeof(T) == 2 ? Scalar::i16 : sizeof(T) == 4 ? Scalar::i32 : Scalar::i64;
    } else {
        return sizeof(T) == 1 ? Scalar::u8 : sizeof(T) == 2 ? Scalar::u16 : sizeof(T) == 4 ? Scalar::u32 : Scalar::u64;
    }
}

using Shape = std::vector<size_t>;

inline size_t element_count(std::span<const size_t> shape) {
    return std::accumulate(shape.begin(), shape.end(), size_t{1}, std::multiplies());
}

}  // namespace echolux
