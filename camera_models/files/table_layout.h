#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace echolux {

struct TableLine {
    size_t number;
    std::string_view text;

    bool is_comment() const;
    /// Without their quotes. A run of spaces is one separator.
    std::vector<std::string_view> cells(char separator) const;
};

/// With a decimal point or a decimal comma.
std::optional<double> number_in(std::string_view cell);

/// Where a table has its numbers.
struct TableLayout {
    /// Throws an InputError if the lines show none, or leave it in doubt.
    static TableLayout find(const std::string& file, std::span<const TableLine> lines);

    char separator = ',';
    std::vector<size_t> columns;     ///< any others hold remarks
    std::vector<std::string> names;  ///< of those columns; empty without a header
    size_t first_row = 0;            ///< among the lines
};

}  // namespace echolux
