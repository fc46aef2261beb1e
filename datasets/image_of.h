#pragma once

#include "core/image.h"
#include "core/parallel.h"

namespace echolux {

/// The image whose every pixel is `value(index of the pixel)`.
template <typename Value>
auto image_of(int width, int height, const Value& value) {
    auto image = Image<decltype(value(size_t{}))>::unset(width, height);
    parallel_for(height, [&](size_t y) {
        for (size_t pixel = y * width; pixel < (y + 1) * width; ++pixel) image[pixel] = value(pixel);
    });
    return image;
}

/// The same, as large as `like`.
template <typename T, typename Value>
auto image_of(const Image<T>& like, const Value& value) {
    return image_of(like.width(), like.height(), value);
}

}  // namespace echolux
