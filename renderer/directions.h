#pragma once

#include "core/geometry.h"
#include "renderer/sobol.h"

namespace echolux {

/// Three perpendicular unit vectors around a given third.
template <typename T>
struct Frame {
    Vector3<T> x, y, z;

    /// Without a branch or a root (Duff et al. 2017).
    explicit Frame(Vector3<T> axis) : z(axis) {
        const T sign = std::copysign(T{1}, z.z), a = -1 / (sign + z.z), b = z.x * z.y * a;
        x = {1 + sign * z.x * z.x * a, sign * b, -sign * z.x};
        y = {b, sign + z.y * z.y * a, -z.y};
    }
    Vector3<T> to_local(Vector3<T> v) const { return {dot(v, x), dot(v, y), dot(v, z)}; }
    Vector3<T> from_local(Vector3<T> v) const { return x * v.x + y * v.y + z * v.z; }
};

inline Vec3 at_height(Spin spin, float z) {
    const float radius = std::sqrt(std::max(0.0F, 1 - z * z));
    return {radius * spin.cosine, radius * spin.sine, z};
}

/// Density z / pi.
inline Vec3 cosine_direction(Spin spin) { return at_height(spin, std::sqrt(1 - spin.level)); }

/// Even over the directions whose z is at least `lowest_z`.
inline Vec3 cap_direction(Spin spin, float lowest_z) { return at_height(spin, 1 - spin.level * (1 - lowest_z)); }

/// Here and in `refract`, `travel` points at the surface and `normal` against it.
template <typename T>
Vector3<T> reflect(Vector3<T> travel, Vector3<T> normal) {
    return travel - normal * (2 * dot(travel, normal));
}

/// `ratio` is the refractive index before the surface over that behind it. NaN past the critical angle.
template <typename T>
Vector3<T> refract(Vector3<T> travel, Vector3<T> normal, T ratio) {
    const T cosine = -dot(travel, normal);
    return travel * ratio + normal * (ratio * cosine - std::sqrt(1 - ratio * ratio * (1 - cosine * cosine)));
}

}  // namespace echolux
