#pragma once

#include <algorithm>
#include <cstdint>

#include "core/image.h"

namespace echolux {

/// Arrays of one length, each for all the directions at one place. Each begins a cache line, and ends in padding
/// that vectors may run into.
class Bundles {
public:
    /// An odd number of lines apart, so that the same item of many bundles does not crowd into one set of the cache.
    Bundles(size_t length, size_t count)
        : stride_(((length / line + 1) | 1) * line), values_(Image<float>::unset(stride_, count + 1)) {
        start_ = (line - reinterpret_cast<uintptr_t>(values_.row(0)) / sizeof(float) % line) % line;
        for (size_t index = 0; index < count; ++index) std::fill((*this)[index] + length, (*this)[index + 1], 0);
    }

    size_t stride() const { return stride_; }
    float* operator[](size_t index) { return values_.row(index) + start_; }
    const float* operator[](size_t index) const { return values_.row(index) + start_; }

private:
    static constexpr size_t line = 16;

    size_t stride_, start_ = 0;
    Image<float> values_;
};

}  // namespace echolux
