#include "camera_models/files/table.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "camera_models/files/table_layout.h"
#include "core/error.h"
#include "core/text.h"

namespace echolux {
namespace {

constexpr size_t max_table_bytes = size_t{512} << 20, max_line_bytes = size_t{1} << 20, max_lines = 1'000'000;
constexpr double largest_value = 1e30;  // instruments write 9.9e37 for an overload
constexpr auto nowhere = std::string_view::npos;

/// Those that hold more than separators.
std::vector<TableLine> split_lines(const std::string& file, std::string_view text) {
    std::vector<TableLine> lines;
    for (size_t number = 1; !text.empty(); ++number) {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        if (line.size() > max_line_bytes || number > max_lines)
            reject("{}:{}: a table is limited to {} lines of {} MB", file, number, max_lines, max_line_bytes >> 20);
        if (!trim(line, " \t\",;").empty()) lines.push_back({number, line});
    }
    return lines;
}

/// Watches how numbers are written, for the mixtures that show a mark for thousands.
class Marks {
public:
    explicit Marks(size_t columns) : columns_(columns) {}

    void note(size_t line, size_t column, std::string_view cell, double value) {
        const size_t mark = cell.find_first_of(".,");
        Column& seen = columns_[column];
        if (mark == nowhere) {
            seen.has_hundreds = seen.has_hundreds || std::abs(value) >= 100;
            return;
        }
        (cell[mark] == '.' ? point_line_ : comma_line_) = line;
        seen.marked_line = line;
        seen.has_fraction =
            seen.has_fraction || cell.size() != mark + 4 || std::abs(value) < 1 || std::abs(value) >= 100;
    }

    void check(const std::string& file) const {
        if (point_line_ != 0 && comma_line_ != 0) {
            reject(
                "{}:{}: has a decimal comma, but line {} has a decimal point; write numbers one way, with no mark for "
                "thousands",
                file, comma_line_, point_line_);
        }
        for (const Column& seen : columns_) {
            if (seen.marked_line != 0 && seen.has_hundreds && !seen.has_fraction)
                reject("{}:{}: seems to have a mark for thousands; save the numbers without one", file,
                       seen.marked_line);
        }
    }

private:
    struct Column {
        size_t marked_line = 0;
        bool has_hundreds = false, has_fraction = false;
    };
    std::vector<Column> columns_;
    size_t point_line_ = 0, comma_line_ = 0;
};

std::vector<std::vector<double>> read_columns(const std::string& file, std::span<const TableLine> rows,
                                              const TableLayout& layout) {
    std::vector<std::vector<double>> columns(layout.columns.size());
    Marks marks(columns.size());
    for (const TableLine& line : rows) {
        if (line.is_comment()) continue;
        const std::vector<std::string_view> cells = line.cells(layout.separator);
        size_t index = 0;
        for (size_t column = 0; column < cells.size(); ++column) {
            const std::optional<double> value = number_in(cells[column]);
            const bool is_wanted = index < columns.size() && layout.columns[index] == column;
            if (is_wanted && !value) {
                reject("{}:{}: column {}: expected a number, but found {}", file, line.number, column + 1,
                       excerpt(cells[column]));
            }
            if (!is_wanted && value)
                reject("{}:{}: column {} has a number here, but none in the last rows", file, line.number, column + 1);
            if (!value) continue;
            if (std::abs(*value) > largest_value)
                reject("{}:{}: column {}: {:g} is too large to be a measurement", file, line.number, column + 1,
                       *value);
            marks.note(line.number, index, cells[column], *value);
            columns[index++].push_back(*value);
        }
        if (index < columns.size())
            reject("{}:{}: expected {} numbers, but found {}", file, line.number, columns.size(), excerpt(line.text));
    }
    marks.check(file);
    return columns;
}

}  // namespace

NumberTable NumberTable::load(const std::filesystem::path& path) {
    const std::string text = read_text(path, max_table_bytes);
    NumberTable table{.file = path.string()};
    const std::vector<TableLine> lines = split_lines(table.file, text);
    if (lines.empty()) reject("{}: is empty", table.file);
    TableLayout layout = TableLayout::find(table.file, lines);
    table.columns = read_columns(table.file, std::span(lines).subspan(layout.first_row), layout);
    table.names = std::move(layout.names);
    return table;
}

std::optional<size_t> NumberTable::find(std::string_view name) const {
    if (std::ranges::count(names, name) > 1) reject("{}: has two columns called {}", file, name);
    const auto found = std::ranges::find(names, name);
    return found == names.end() ? std::nullopt : std::optional<size_t>(found - names.begin());
}

const std::vector<double>& NumberTable::column(std::string_view name) const {
    if (const std::optional<size_t> index = find(name)) return columns[*index];
    if (names.empty())
        reject("{}: needs a header with a name for each of its {} columns, one of them {}", file, columns.size(), name);
    reject("{}: has no column of numbers called {}; it has {}", file, name,
           excerpt(fmt::to_string(fmt::join(names, ", "))));
}

}  // namespace echolux
