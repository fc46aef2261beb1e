#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

namespace echolux {

/// The values that a number may take. Infinity and NaN are never among them.
struct Bounds {
    double low = -std::numeric_limits<double>::max(), high = std::numeric_limits<double>::max();
    bool excludes_low = false;

    constexpr bool holds(double value) const { return (excludes_low ? value > low : value >= low) && value <= high; }
};
inline constexpr Bounds positive{.low = 0, .excludes_low = true};
inline constexpr Bounds non_negative{.low = 0};
inline constexpr Bounds zero_to_one{0, 1};

/// A finite decimal number as people type it: 80e6, +80_000_000, or with a typeset minus sign. Files, options and
/// requests all read numbers through here.
std::optional<double> to_number(std::string_view word);

/// These throw an InputError that begins with `name`, unless the word is such a number within bounds.
double parse_number(std::string_view name, std::string_view word, Bounds bounds = {});
int parse_integer(std::string_view name, std::string_view word, Bounds bounds = {});
/// Exact up to 2^64 - 1, as seeds need.
uint64_t parse_count(std::string_view name, std::string_view word, Bounds bounds = {});

}  // namespace echolux
