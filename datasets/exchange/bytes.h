#pragma once

#include <span>
#include <string_view>

namespace echolux {

template <typename T>
std::string_view bytes_of(std::span<T> values) {
    return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

}  // namespace echolux
