#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace echolux {

/// Columns of numbers in a text file, as spreadsheets save them: between commas, semicolons, tabs or spaces, with
/// decimal points or commas, and with or without a header, a title, comments, remarks and empty rows.
struct NumberTable {
    static NumberTable load(const std::filesystem::path& path);

    std::string file;
    std::vector<std::string> names;  ///< in lower case, with "_" for spaces and brackets; empty without a header
    std::vector<std::vector<double>> columns;

    size_t rows() const { return columns[0].size(); }
    std::optional<size_t> find(std::string_view name) const;
    /// Throws an InputError that lists the columns there are.
    const std::vector<double>& column(std::string_view name) const;
};

}  // namespace echolux
