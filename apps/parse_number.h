#pragma once

#include <charconv>

#include "core/config.h"
#include "core/error.h"

namespace echolux {

/// The value of the option or the parameter `name`. Throws an InputError unless the whole word is a T within bounds.
template <typename T>
T parse_number(std::string_view name, std::string_view word, Bounds bounds = {}) {
    T value{};
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (error != std::errc() || end != word.data() + word.size() || !std::isfinite(value)) {
        const char* kind = std::is_unsigned_v<T> ? "a whole number from 0" : "a whole number";
        reject("{}: expected {}, but found \"{}\"", name, std::is_integral_v<T> ? kind : "a number", word);
    }
    if (value < bounds.low || (bounds.excludes_low && value == bounds.low)) {
        reject("{}: must be {} {:g}, but is {}", name, bounds.excludes_low ? "above" : "at least", bounds.low, word);
    }
    if (value > bounds.high) reject("{}: must be at most {:g}, but is {}", name, bounds.high, word);
    return value;
}

}  // namespace echolux
