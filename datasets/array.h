#pragma once

#include <memory>
#include <span>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "core/image.h"
#include "core/scalar.h"

namespace echolux {

/// As NumPy names it.
constexpr std::string_view name_of(Scalar scalar) {
    return std::array{"uint8", "int8", "int16", "uint16", "int32", "uint32", "int64", "uint64", "float32", "float64"}
        [static_cast<size_t>(scalar)];
}

/// Numbers of one kind with a shape, in row-major order. Copies share the memory.
class Array {
public:
    Array() = default;

    /// Takes over an Image, a vector or a std::array, without copying it.
    template <typename Container>
    Array(Container container, Shape shape) : shape_(std::move(shape)) {
        auto owner = std::make_shared<Container>(std::move(container));
        const auto keep = [&](auto& values) {
            scalar_ = scalar_of<std::remove_cvref_t<decltype(values[0])>>();
            bytes_ = std::as_writable_bytes(std::span(values));
        };
        if constexpr (requires { owner->values(); }) {
            auto values = owner->values();
            keep(values);
        } else {
            keep(*owner);
        }
        owner_ = std::move(owner);
        if (bytes_.size() != element_count(shape_) * size_of(scalar_)) throw std::logic_error("wrong array shape");
    }

    /// For a caller that writes every byte.
    static Array unset(Scalar scalar, Shape shape) {
        const size_t size = element_count(shape) * size_of(scalar);
        Array array(std::vector<uint8_t, UnsetAllocator<uint8_t>>(size), {size});
        array.scalar_ = scalar;
        array.shape_ = std::move(shape);
        return array;
    }
    /// Shaped (H, W), or (H, W, n) for pixels of n numbers.
    template <typename T>
    static Array of_image(Image<T> image) {
        Shape shape = pixel_shape(image);
        return {std::move(image), std::move(shape)};
    }
    /// The same after a first axis for the image's planes.
    template <typename T>
    static Array of_planes(Image<T> image) {
        Shape shape = pixel_shape(image);
        shape.insert(shape.begin(), image.planes());
        return {std::move(image), std::move(shape)};
    }

    Scalar scalar() const { return scalar_; }
    const Shape& shape() const { return shape_; }
    std::span<std::byte> bytes() const { return bytes_; }
    /// T is the array's kind of number, or is made of it.
    template <typename T>
    std::span<const T> values() const {
        if (scalar_of<T>() != scalar_) throw std::logic_error("wrong array type");
        return {reinterpret_cast<const T*>(bytes_.data()), bytes_.size() / sizeof(T)};
    }

private:
    template <typename T>
    static Shape pixel_shape(const Image<T>& image) {
        Shape shape{static_cast<size_t>(image.height()), static_cast<size_t>(image.width())};
        if constexpr (!std::is_arithmetic_v<T>) shape.push_back(sizeof(T) / size_of(scalar_of<T>()));
        return shape;
    }

    Scalar scalar_ = Scalar::u8;
    Shape shape_{0};
    std::span<std::byte> bytes_;
    std::shared_ptr<void> owner_;
};

}  // namespace echolux
