#include "core/numbers.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/error.h"
#include "core/text.h"

namespace echolux {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

template <typename T>
std::optional<T> from_word(std::string_view word) {
    constexpr std::string_view minus_sign = "\u2212", en_dash = "\u2013";
    std::string digits;
    word = trim(word);
    if (word.starts_with(minus_sign) || word.starts_with(en_dash)) {
        digits += '-';
        word.remove_prefix(minus_sign.size());
    } else if (word.starts_with('+') && !word.starts_with("+-")) {
        word.remove_prefix(1);
    }
    for (size_t at = 0; at < word.size(); ++at) {
        const bool is_between_digits =
            at > 0 && at + 1 < word.size() && is_digit(word[at - 1]) && is_digit(word[at + 1]);
        if (word[at] != '_' || !is_between_digits) digits += word[at];
    }
    T value{};
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error != std::errc() || end != digits.data() + digits.size() || !std::isfinite(value)) return std::nullopt;
    return value;
}

std::string_view advice_for(std::string_view word) {
    if (word.find_first_of("0123456789") == std::string_view::npos) return "";
    if (word.find(',') != std::string_view::npos)
        return "; write a decimal point, and no mark for thousands. A list goes in [brackets]";
    return "; write one plain number such as 80e6, with no unit, and commas between the numbers of a list";
}

std::string describe(Bounds bounds) {
    const bool has_low = bounds.low > Bounds{}.low, has_high = bounds.high < Bounds{}.high;
    std::string text = has_low ? fmt::format("{} {:.10g}", bounds.excludes_low ? "above" : "at least", bounds.low) : "";
    if (has_high) text += fmt::format("{}at most {:.10g}", has_low ? " and " : "", bounds.high);
    return text;
}

}  // namespace

std::optional<double> to_number(std::string_view word) { return from_word<double>(word); }

double parse_number(std::string_view name, std::string_view word, Bounds bounds) {
    const std::optional<double> value = to_number(word);
    if (!value) reject("{}: expected a number, but found {}{}", name, excerpt(word), advice_for(word));
    if (!bounds.holds(*value)) reject("{}: must be {}, but is {:.40}", name, describe(bounds), word);
    return *value;
}

int parse_integer(std::string_view name, std::string_view word, Bounds bounds) {
    bounds.low = std::max<double>(bounds.low, std::numeric_limits<int>::min());
    bounds.high = std::min<double>(bounds.high, std::numeric_limits<int>::max());
    const double value = parse_number(name, word, bounds);
    if (value != std::floor(value)) reject("{}: must be a whole number, but is {:.40}", name, word);
    return static_cast<int>(value);
}

uint64_t parse_count(std::string_view name, std::string_view word, Bounds bounds) {
    constexpr Bounds exact_in_a_double{0, 1e15};
    std::optional<uint64_t> count = from_word<uint64_t>(word);
    if (const auto value = to_number(word); value && exact_in_a_double.holds(*value) && *value == std::floor(*value))
        count = static_cast<uint64_t>(*value);
    if (!count) reject("{}: expected a whole number from 0 to 2^64 - 1, but found {}", name, excerpt(word));
    parse_number(name, word, bounds);
    return *count;
}

}  // namespace echolux
