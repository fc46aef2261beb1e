#include "camera_models/files/table.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <fstream>

#include "core/config.h"
#include "core/error.h"
#include "core/output_file.h"

namespace echolux {
namespace {

constexpr size_t max_table_bytes = size_t{512} << 20;

struct Line {
    size_t number;
    std::string_view text;
};

std::string_view trim(std::string_view text, std::string_view fillers = " \t\"") {
    text.remove_prefix(std::min(text.find_first_not_of(fillers), text.size()));
    return text.substr(0, text.find_last_not_of(fillers) + 1);
}

/// Those that hold more than separators and are no comment. A header may still stand behind a "#".
std::vector<Line> split_lines(std::string_view text) {
    std::vector<Line> lines;
    for (size_t number = 1; !text.empty(); ++number) {
        const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
        text.remove_prefix(line.size());
        text.remove_prefix(std::min<size_t>(text.starts_with("\r\n") ? 2 : 1, text.size()));
        if (!trim(line, " \t\",;").empty()) lines.push_back({number, line});
    }
    return lines;
}

std::vector<std::string_view> split_cells(std::string_view line, char separator) {
    std::vector<std::string_view> cells;
    bool quoted = false;
    for (size_t start = 0, at = 0; at <= line.size(); ++at) {
        if (at < line.size() && line[at] == '"') quoted = !quoted;
        if (at < line.size() && (quoted || line[at] != separator)) continue;
        const std::string_view cell = trim(line.substr(start, at - start));
        if (!cell.empty() || (separator != ' ' && !cells.empty())) cells.push_back(cell);
        start = at + 1;
    }
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    return cells;
}

std::optional<double> parse_number(std::string_view cell) {
    std::string digits(cell.substr(cell.starts_with('+') ? 1 : 0));
    std::ranges::replace(digits, ',', '.');
    double value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error != std::errc() || end != digits.data() + digits.size() || !std::isfinite(value)) return std::nullopt;
    return value;
}

size_t count_numbers(const std::vector<std::string_view>& cells) {
    return std::ranges::count_if(cells, [](std::string_view cell) { return parse_number(cell).has_value(); });
}

/// The one that makes the most rows of several numbers; a comma is tried last, as it may be a decimal one.
char find_separator(const std::vector<Line>& lines) {
    const auto sample = std::span(lines).last(std::min<size_t>(lines.size(), 50));
    const auto rows_with = [&](char separator) {
        return std::ranges::count_if(sample, [&](const Line& line) {
            const std::vector<std::string_view> cells = split_cells(line.text, separator);
            return count_numbers(cells) > 1 && !cells[0].ends_with(',');
        });
    };
    const char best = std::ranges::max({'\t', ';', ' ', ','}, {}, rows_with);
    if (best != ',') return best;
    // Under a header of one name, "0,5" is one number.
    const bool is_pair =
        std::ranges::all_of(sample, [](const Line& line) { return std::ranges::count(line.text, ',') <= 1; });
    const bool has_point =
        std::ranges::any_of(sample, [](const Line& line) { return line.text.find('.') != std::string_view::npos; });
    const bool has_single =
        std::ranges::any_of(lines, [](const Line& line) { return line.text.find(',') == std::string_view::npos; });
    const bool has_names = std::ranges::any_of(lines, [](const Line& line) {
        const std::vector<std::string_view> cells = split_cells(line.text, ',');
        return cells.size() == 2 && count_numbers(cells) == 0;
    });
    return is_pair && !has_point && has_single && !has_names ? ';' : ',';
}

/// "Delay (s)" is delay_s.
std::string plain_name(std::string_view cell) {
    std::string name;
    for (const char letter : lower_case(cell)) {
        const bool is_gap = std::string_view(" \t_-()[]#").find(letter) != std::string_view::npos;
        if (!is_gap || !name.ends_with('_')) name += is_gap ? '_' : letter;
    }
    return std::string(trim(name, "_"));
}

std::string read_text(const std::filesystem::path& path) {
    require_file(path);
    if (file_size(path) > max_table_bytes)
        reject("{}: a table is limited to {} MB", path.string(), max_table_bytes >> 20);
    std::string text(file_size(path), 0);
    std::ifstream(path, std::ios::binary).read(text.data(), std::ssize(text));
    if (text.find('\0') != std::string::npos) reject("{}: is not UTF-8 text; save it as \"CSV UTF-8\"", path.string());
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    return text;
}

/// The last line that has a name for each column. A row of units does not displace one that has names like ours.
std::vector<std::string> find_header(std::span<const Line> lines, char separator, size_t width) {
    const auto has_ours = [](const std::vector<std::string>& names) {
        return std::ranges::any_of(names, [](const std::string& name) { return name.find('_') != std::string::npos; });
    };
    std::vector<std::string> header;
    for (const Line& line : lines) {
        std::vector<std::string> names;
        std::ranges::transform(split_cells(trim(line.text, "#"), separator), std::back_inserter(names), plain_name);
        const bool fits = separator == ' ' ? names.size() == width : names.size() >= width;
        if (fits && (has_ours(names) || !has_ours(header))) header = std::move(names);
    }
    return header;
}

/// A named column that holds no number at all is one of remarks.
std::vector<size_t> columns_of_numbers(std::span<const Line> rows, char separator, size_t width, bool are_named) {
    std::vector<bool> has_number(width, !are_named);
    for (const Line& row : rows) {
        const std::vector<std::string_view> cells = split_cells(row.text, separator);
        for (size_t column = 0; column < std::min(width, cells.size()); ++column) {
            has_number[column] = has_number[column] || parse_number(cells[column]);
        }
        if (std::ranges::count(has_number, false) == 0) break;
    }
    std::vector<size_t> columns;
    for (size_t column = 0; column < width; ++column) {
        if (has_number[column]) columns.push_back(column);
    }
    return columns;
}

}  // namespace

NumberTable NumberTable::load(const std::filesystem::path& path) {
    const std::string text = read_text(path);
    NumberTable table{.file = path.string()};
    const std::vector<Line> lines = split_lines(text);
    const char separator = find_separator(lines);
    // A header's channels may be called 0, 1, 2, but its first name is a word.
    const auto first = std::ranges::find_if(lines, [&](const Line& line) {
        const std::vector<std::string_view> cells = split_cells(line.text, separator);
        return !cells.empty() && parse_number(cells[0]) && count_numbers(cells) >= std::min<size_t>(cells.size(), 2);
    });
    if (first == lines.end()) {
        reject("{}: has no row of plain numbers; its last line is \"{}\"", table.file,
               lines.empty() ? "" : lines.back().text.substr(0, 60));
    }
    const size_t first_width = split_cells(first->text, separator).size();
    const std::vector<std::string> header = find_header({lines.begin(), first}, separator, first_width);
    if (first != lines.begin()) {  // a first row whose first number is spoilt must not pass for a title
        const std::vector<std::string_view> above = split_cells((first - 1)->text, separator);
        const bool is_row = first_width > 1 && above.size() == first_width && count_numbers(above) + 1 == first_width;
        const auto is_name = [&](std::string_view cell) {
            return cell.find_first_of("0123456789") != 0 && plain_name(cell) == header[0];
        };
        if (is_row && !header.empty() && !is_name(above[0]) && !above[0].starts_with('#')) {
            reject("{}:{}: \"{}\" is not a number", table.file, (first - 1)->number, above[0]);
        }
    }
    const size_t width = std::max(first_width, header.size());
    const std::vector<size_t> kept = columns_of_numbers({first, lines.end()}, separator, width, !header.empty());
    for (size_t index = 0; index < kept.size() && !header.empty(); ++index) table.names.push_back(header[kept[index]]);

    table.columns.resize(kept.size());
    size_t point_line = 0, comma_line = 0;
    for (const Line& line : std::span(first, lines.end())) {
        if (trim(line.text).starts_with('#')) continue;
        const std::vector<std::string_view> cells = split_cells(line.text, separator);
        if (cells.size() <= kept.back() || cells.size() > width) {
            reject("{}:{}: expected {} numbers, but found {}", table.file, line.number, kept.size(), cells.size());
        }
        for (size_t index = 0; index < kept.size(); ++index) {
            const std::string_view cell = cells[kept[index]];
            const std::optional<double> value = parse_number(cell);
            if (!value)
                reject("{}:{}: column {}: expected a number, but found \"{}\"", table.file, line.number,
                       kept[index] + 1, cell.substr(0, 40));
            if (cell.find('.') != std::string_view::npos) point_line = line.number;
            if (cell.find(',') != std::string_view::npos) comma_line = line.number;
            table.columns[index].push_back(*value);
        }
    }
    if (point_line != 0 && comma_line != 0) {
        reject(
            "{}:{}: has a decimal comma, but line {} has a decimal point; write numbers one way, with no mark for "
            "thousands",
            table.file, comma_line, point_line);
    }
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
    reject("{}: has no column {}; it has {}", file, name, fmt::join(names, ", "));
}

}  // namespace echolux
