// A table has no stated dialect, so its last rows show the separator and which columns hold numbers. The rows begin
// at the first line like those. What stands above is a header, a title or a note, unless it looks like a spoilt row.
#include "camera_models/files/table.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/error.h"
#include "core/numbers.h"
#include "core/text.h"

namespace echolux {
namespace {

constexpr size_t max_table_bytes = size_t{512} << 20, max_line_bytes = size_t{1} << 20, max_lines = 1'000'000;
constexpr size_t sample_lines = 20;
constexpr auto nowhere = std::string_view::npos;

struct Line {
    size_t number;
    std::string_view text;
};
using Cells = std::vector<std::string_view>;
using Columns = std::vector<size_t>;

/// What programs write where they have no number.
bool marks_a_gap(std::string_view cell) {
    constexpr std::string_view marks[] = {"nan", "inf", "infinity", "na", "n/a", "null", "none", "#n/a"};
    const bool is_formula_error =
        cell.starts_with('#') && cell.find(' ') == nowhere && (cell.ends_with('!') || cell.ends_with('?'));
    return is_formula_error || std::ranges::count(marks, lower_case(trim(cell, "+-"))) > 0;
}

bool is_comment(const Line& line) {
    return trim(line.text).starts_with('#') && !marks_a_gap(line.text.substr(0, line.text.find_first_of(",;\t")));
}

/// Those that hold more than separators.
std::vector<Line> split_lines(const std::string& file, std::string_view text) {
    std::vector<Line> lines;
    for (size_t number = 1; !text.empty(); ++number) {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        if (line.size() > max_line_bytes || number > max_lines)
            reject("{}:{}: a table is limited to {} lines of {} MB", file, number, max_lines, max_line_bytes >> 20);
        if (!trim(line, " \t\",;").empty()) lines.push_back({number, line});
    }
    return lines;
}

Cells split_cells(std::string_view line, char separator) {
    Cells cells;
    bool quoted = false;
    for (size_t start = 0, at = 0; at <= line.size(); ++at) {
        if (at < line.size() && line[at] == '"') quoted = !quoted;
        if (at < line.size() && (quoted || line[at] != separator)) continue;
        const std::string_view cell = trim(line.substr(start, at - start), " \t\"");
        if (!cell.empty() || separator != ' ') cells.push_back(cell);
        start = at + 1;
    }
    return cells;
}

std::optional<double> number_in(std::string_view cell) {
    const size_t comma = cell.find(',');
    if (comma == nowhere) return to_number(cell);
    std::string with_point(cell);
    with_point[comma] = '.';
    return comma + 1 == cell.size() ? std::nullopt : to_number(with_point);
}

Columns columns_with_numbers(const Cells& cells) {
    Columns columns;
    for (size_t column = 0; column < cells.size(); ++column) {
        if (number_in(cells[column]) || same_word(cells[column], "nan")) columns.push_back(column);
    }
    return columns;
}

struct Layout {
    char separator;
    Columns columns;  ///< of numbers; any others hold remarks
};

/// The separator that gives the most numbers, and where most rows have them.
Layout find_layout(std::span<const Line> sample) {
    Layout best{};
    size_t most_numbers = 0;
    for (const char separator : {'\t', ';', ' ', ','}) {  // a comma may be a decimal one, so it loses a tie
        std::map<Columns, size_t> numbers;
        for (const Line& line : sample) {
            const Columns columns = columns_with_numbers(split_cells(line.text, separator));
            numbers[columns] += columns.size();
        }
        for (const auto& [columns, count] : numbers) {
            if (count > most_numbers) best = {separator, columns}, most_numbers = count;
        }
    }
    return best;
}

/// "Delay (s)" is delay_s.
std::string plain_name(std::string_view cell) {
    std::string name;
    for (const char letter : lower_case(cell)) {
        const bool is_gap = std::string_view(" \t_-()[]#/").find(letter) != nowhere;
        if (!is_gap || !name.ends_with('_')) name += is_gap ? '_' : letter;
    }
    return std::string(trim(name, "_"));
}

bool has_name_and_unit(std::string_view cell) {
    return !marks_a_gap(cell) && plain_name(cell).find('_') != nowhere && cell.find_first_of("0123456789") != 0;
}

/// The last line with a cell for each column. A row of units does not displace one with names like "delay_s".
Cells find_header(std::span<const Line> above, const Layout& layout) {
    Cells header;
    for (const Line& line : above) {
        const Cells cells = split_cells(trim(line.text, "# "), layout.separator);
        const size_t width = layout.columns.back() + 1;
        const bool fits = layout.separator == ' ' ? cells.size() == width : cells.size() >= width;
        if (fits && (std::ranges::any_of(cells, has_name_and_unit) || std::ranges::none_of(header, has_name_and_unit)))
            header = cells;
    }
    return header;
}

/// Channels may be called 0, 90 and 180 after a name like "delay_s". Any other line with values in it is a row.
bool is_spoilt_row(const Line& line, const Layout& layout) {
    const Cells cells = split_cells(line.text, layout.separator);
    if (is_comment(line) || cells.size() <= layout.columns.back()) return false;
    if (layout.separator == ' ' && cells.size() > layout.columns.back() + 1) return false;
    const auto is_value = [&](size_t column) {
        const std::string_view cell = cells[column];
        const bool has_letter =
            std::ranges::any_of(cell, [](unsigned char letter) { return std::isalpha(letter) != 0; });
        return number_in(cell) || marks_a_gap(cell) || (!has_letter && cell.find_first_of("0123456789") != nowhere);
    };
    const std::string_view first = cells[layout.columns[0]];
    const bool is_named =
        has_name_and_unit(first) && !is_value(layout.columns[0]) && !to_number(first.substr(first.rfind(' ') + 1));
    return !is_named && std::ranges::any_of(layout.columns, is_value);
}

/// Rows like "0,5" are two whole numbers under two names, and one number beside rows like "1".
void settle_lone_commas(const std::string& file, std::span<const Line> lines, Layout& layout) {
    if (layout.separator != ',' || layout.columns != Columns{0, 1}) return;
    const auto first = std::ranges::find_if(lines, [](const Line& line) { return number_in(line.text).has_value(); });
    if (first == lines.end() || !find_header({lines.begin(), first}, layout).empty()) return;
    bool has_whole = false, has_padding = false;
    for (const Line& line : std::span(first, lines.end())) {
        if (is_comment(line)) continue;
        if (!number_in(line.text)) return;
        has_whole = has_whole || to_number(line.text);
        has_padding = has_padding || (!to_number(line.text) && line.text.ends_with('0'));
    }
    if (!has_whole || has_padding) {
        reject("{}:{}: {} could be one number or two; write decimal points, or name both columns in a header", file,
               first->number, excerpt(first->text));
    }
    layout = {';', {0}};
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

std::vector<std::vector<double>> read_columns(const std::string& file, std::span<const Line> rows,
                                              const Layout& layout) {
    std::vector<std::vector<double>> columns(layout.columns.size());
    Marks marks(columns.size());
    for (const Line& line : rows) {
        if (is_comment(line)) continue;
        const Cells cells = split_cells(line.text, layout.separator);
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
    const std::vector<Line> lines = split_lines(table.file, text);
    if (lines.empty()) reject("{}: is empty", table.file);
    std::vector<Line> sample;
    for (auto line = lines.rbegin(); line != lines.rend() && sample.size() < sample_lines; ++line) {
        if (!is_comment(*line)) sample.push_back(*line);
    }
    Layout layout = find_layout(sample);
    if (layout.columns.empty())
        reject("{}: has no row of plain numbers; its last line is {}", table.file, excerpt(lines.back().text));
    settle_lone_commas(table.file, lines, layout);

    auto first = std::ranges::find_if(lines, [&](const Line& line) {
        const Cells cells = split_cells(line.text, layout.separator);
        return !is_comment(line) && std::ranges::includes(columns_with_numbers(cells), layout.columns);
    });
    const Cells header = find_header({lines.begin(), first}, layout);
    while (first != lines.begin() && is_spoilt_row(first[-1], layout)) --first;

    table.columns = read_columns(table.file, {first, lines.end()}, layout);
    for (size_t index = 0; index < table.columns.size() && !header.empty(); ++index)
        table.names.push_back(plain_name(header[layout.columns[index]]));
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
