#include "apps/server/query.h"

#include <algorithm>
#include <charconv>
#include <ranges>

#include "core/error.h"
#include "core/text.h"

namespace echolux {
namespace {

std::string percent_decoded(std::string_view text) {
    std::string decoded;
    for (size_t at = 0; at < text.size(); ++at) {
        auto letter = static_cast<unsigned char>(text[at]);
        if (letter == '%') {
            const char* digits = text.data() + at + 1;
            if (at + 2 >= text.size() || std::from_chars(digits, digits + 2, letter, 16).ptr != digits + 2) {
                reject("a % in the query is not followed by two hexadecimal digits");
            }
            at += 2;
        }
        decoded += static_cast<char>(letter);
    }
    return decoded;
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts;
    for (const auto part : std::views::split(text, separator)) {
        if (!part.empty()) parts.emplace_back(part.begin(), part.end());
    }
    return parts;
}

}  // namespace

Query::Query(std::string_view target) : path_(target.substr(0, target.find('?'))) {
    for (const std::string& parameter : split(target.substr(std::min(path_.size() + 1, target.size())), '&')) {
        const size_t equals = parameter.find('=');
        const std::string name = percent_decoded(parameter.substr(0, equals));
        if (equals == std::string::npos) reject("the parameter {} has no value", name);
        if (!values_.emplace(name, percent_decoded(parameter.substr(equals + 1))).second)
            reject("the parameter {} is given twice", name);
    }
}

void Query::allow(std::initializer_list<std::string_view> names) const {
    for (const auto& [name, value] : values_) {
        if (std::ranges::count(names, name) == 0)
            reject("there is no parameter {}; {}", excerpt(name), suggest(name, names));
    }
}

std::vector<std::string> Query::list(const std::string& name) const { return split(text(name), ','); }

uint64_t Query::count(const std::string& name, uint64_t fallback, Bounds bounds) const {
    return has(name) ? parse_count(name, text(name), bounds) : fallback;
}

double Query::number(const std::string& name, double fallback, Bounds bounds) const {
    return has(name) ? parse_number(name, text(name), bounds) : fallback;
}

}  // namespace echolux
