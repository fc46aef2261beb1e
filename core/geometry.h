#pragma once

#include <algorithm>
#include <array>
#include <cmath>

namespace echolux {

struct Vec2 {
    float x = 0, y = 0;
    bool operator==(const Vec2&) const = default;
};

template <typename T>
struct Vector3 {
    T x = 0, y = 0, z = 0;

    template <typename U>
    constexpr Vector3<U> as() const {
        return {static_cast<U>(x), static_cast<U>(y), static_cast<U>(z)};
    }
    bool operator==(const Vector3&) const = default;
    constexpr Vector3& operator+=(Vector3 other) { return *this = *this + other; }

    friend constexpr Vector3 operator+(Vector3 a, Vector3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend constexpr Vector3 operator-(Vector3 a, Vector3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend constexpr Vector3 operator-(Vector3 a) { return {-a.x, -a.y, -a.z}; }
    friend constexpr Vector3 operator*(Vector3 a, Vector3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
    friend constexpr Vector3 operator*(Vector3 a, T scale) { return {a.x * scale, a.y * scale, a.z * scale}; }
    friend constexpr Vector3 operator*(T scale, Vector3 a) { return a * scale; }
    friend constexpr Vector3 operator/(Vector3 a, T divisor) { return a * (1 / divisor); }

    friend constexpr T dot(Vector3 a, Vector3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
    friend constexpr Vector3 cross(Vector3 a, Vector3 b) {
        return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    }
    friend constexpr T length_squared(Vector3 a) { return dot(a, a); }
    friend T length(Vector3 a) { return std::sqrt(dot(a, a)); }
    friend Vector3 normalized(Vector3 a) { return a / length(a); }
    friend T max_magnitude(Vector3 a) { return std::max({std::abs(a.x), std::abs(a.y), std::abs(a.z)}); }
};

using Vec3 = Vector3<float>;
using Vec3d = Vector3<double>;

/// An affine map: the images of the three axes and of the origin. Name one `target_from_source`.
struct Transform {
    Vec3d x_axis{1, 0, 0}, y_axis{0, 1, 0}, z_axis{0, 0, 1}, origin;

    static Transform translation(Vec3d offset_m) { return {.origin = offset_m}; }
    static Transform scaling(Vec3d scale) { return {{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}, {}}; }
    /// Right-handed, about the vector's direction and by its length.
    static Transform rotation(Vec3d rotation_rad);
    /// World from camera, for OpenCV's camera frame: x right, y down, z forward.
    static Transform look_at(Vec3d position_m, Vec3d target_m, Vec3d up);
    /// From and to a row-major 4x4 matrix.
    static Transform from_matrix(const std::array<double, 16>& rows);
    std::array<double, 16> matrix() const;

    template <typename T>
    Vector3<T> direction(Vector3<T> v) const {
        return (x_axis * v.x + y_axis * v.y + z_axis * v.z).template as<T>();
    }
    template <typename T>
    Vector3<T> point(Vector3<T> p) const {
        return (direction(p.template as<double>()) + origin).template as<T>();
    }
    /// The unit normal of the mapped surface, on the same side of it.
    Vec3 normal(Vec3 n) const;

    double determinant() const { return dot(x_axis, cross(y_axis, z_axis)); }
    Transform inverse() const;
    bool operator==(const Transform&) const = default;
    friend Transform operator*(const Transform& a, const Transform& b) {
        return {a.direction(b.x_axis), a.direction(b.y_axis), a.direction(b.z_axis), a.point(b.origin)};
    }
};

}  // namespace echolux
