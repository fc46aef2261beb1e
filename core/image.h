#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

namespace echolux {

/// Faulting a large array in 4 KB at a time takes longer than filling it.
void prefer_huge_pages(void* memory, size_t bytes);

/// Leaves new numbers unset, so that an image about to be overwritten is not cleared first.
template <typename T>
struct UnsetAllocator : std::allocator<T> {
    UnsetAllocator() = default;
    template <typename U>
    explicit UnsetAllocator(const UnsetAllocator<U>& /*other*/) {}
    T* allocate(size_t count) {
        T* memory = std::allocator<T>::allocate(count);
        prefer_huge_pages(memory, count * sizeof(T));
        return memory;
    }
    template <typename U>
    void construct(U* place) {
        if constexpr (!std::is_trivially_copyable_v<U>) ::new (place) U;
    }
};

/// One or more planes of pixels, stored as [plane][row][column].
template <typename T>
class Image {
public:
    Image() = default;
    /// All zero.
    Image(int width, int height, int planes = 1)
        : width_(width), height_(height), planes_(planes), values_(pixel_count() * planes, T{}) {}

    /// For a caller that writes every value.
    static Image unset(int width, int height, int planes = 1) {
        Image image(width, height, 0);
        image.planes_ = planes;
        image.values_.resize(image.pixel_count() * planes);
        return image;
    }

    int width() const { return width_; }
    int height() const { return height_; }
    int planes() const { return planes_; }
    size_t pixel_count() const { return static_cast<size_t>(width_) * height_; }
    bool empty() const { return values_.empty(); }

    T& operator[](size_t index) { return values_[index]; }
    const T& operator[](size_t index) const { return values_[index]; }
    T& at(int x, int y, int plane = 0) { return row(y, plane)[x]; }
    const T& at(int x, int y, int plane = 0) const { return row(y, plane)[x]; }
    T* row(int y, int plane = 0) { return values_.data() + (static_cast<size_t>(plane) * height_ + y) * width_; }
    const T* row(int y, int plane = 0) const {
        return values_.data() + (static_cast<size_t>(plane) * height_ + y) * width_;
    }
    std::span<T> plane(int index) { return {row(0, index), pixel_count()}; }
    std::span<const T> plane(int index) const { return {row(0, index), pixel_count()}; }
    std::span<T> values() { return values_; }
    std::span<const T> values() const { return values_; }

    bool operator==(const Image&) const = default;

private:
    int width_ = 0, height_ = 0, planes_ = 0;
    std::vector<T, UnsetAllocator<T>> values_;
};

}  // namespace echolux
