// A table has no stated dialect, so its last rows show the separator and which columns hold numbers. The rows begin
// at the first line like those. What stands above is a header, a title or a note, unless it looks like a spoilt row.
#include "camera_models/files/table_layout.h"

#include <algorithm>
#include <map>

#include "core/error.h"
#include "core/numbers.h"
#include "core/text.h"

namespace echolux {
namespace {

constexpr size_t sample_lines = 20;
constexpr auto nowhere = std::string_view::npos;

using Cells = std::vector<std::string_view>;
using Columns = std::vector<size_t>;

/// What programs write where they have no number.
bool marks_a_gap(std::string_view cell) {
    constexpr std::string_view marks[] = {"nan", "inf", "infinity", "na", "n/a", "null", "none", "#n/a"};
    const bool is_formula_error =
        cell.starts_with('#') && cell.find(' ') == nowhere && (cell.ends_with('!') || cell.ends_with('?'));
    return is_formula_error || std::ranges::count(marks, lower_case(trim(cell, "+-"))) > 0;
}

Columns columns_with_numbers(const Cells& cells) {
    Columns columns;
    for (size_t column = 0; column < cells.size(); ++column) {
        if (number_in(cells[column]) || same_word(cells[column], "nan")) columns.push_back(column);
    }
    return columns;
}

/// The separator that gives the most numbers, and where most rows have them.
TableLayout find_columns(std::span<const TableLine> sample) {
    TableLayout best{};
    size_t most_numbers = 0;
    for (const char separator : {'\t', ';', ' ', ','}) {  // a comma may be a decimal one, so it loses a tie
        std::map<Columns, size_t> numbers;
        for (const TableLine& line : sample) {
            const Columns columns = columns_with_numbers(line.cells(separator));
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
Cells find_header(std::span<const TableLine> above, const TableLayout& layout) {
    Cells header;
    for (const TableLine& line : above) {
        const Cells cells = TableLine{line.number, trim(line.text, "# ")}.cells(layout.separator);
        const size_t width = layout.columns.back() + 1;
        const bool fits = layout.separator == ' ' ? cells.size() == width : cells.size() >= width;
        if (fits && (std::ranges::any_of(cells, has_name_and_unit) || std::ranges::none_of(header, has_name_and_unit)))
            header = cells;
    }
    return header;
}

/// Channels may be called 0, 90 and 180 after a name like "delay_s". Any other line with values in it is a row.
bool is_spoilt_row(const TableLine& line, const TableLayout& layout) {
    const Cells cells = line.cells(layout.separator);
    if (line.is_comment()) return false;
    if (cells.size() <= layout.columns.back()) return columns_with_numbers(cells).size() == cells.size();
    if (layout.separator == ' ' && cells.size() > layout.columns.back() + 1) return false;
    const auto is_value = [&](size_t column) {
        const std::string_view cell = cells[column];
        const bool has_digit =
            cell.find_first_of("0123456789") != nowhere || (cell >= "０" && cell < "：");  // or a wide one
        const bool has_letter =
            std::ranges::any_of(cell, [](unsigned char letter) { return std::isalpha(letter) != 0; });
        return number_in(cell) || marks_a_gap(cell) || (has_digit && !has_letter);
    };
    const std::string_view first = cells[layout.columns[0]];
    const bool is_named =
        has_name_and_unit(first) && !is_value(layout.columns[0]) && !to_number(first.substr(first.rfind(' ') + 1));
    return !is_named && std::ranges::any_of(layout.columns, is_value);
}

/// Rows like "0,5" are two whole numbers under two names, and one number beside rows like "1".
void settle_lone_commas(const std::string& file, std::span<const TableLine> lines, TableLayout& layout) {
    if (layout.separator != ',' || layout.columns != Columns{0, 1}) return;
    const auto first =
        std::ranges::find_if(lines, [](const TableLine& line) { return number_in(line.text).has_value(); });
    if (first == lines.end() || !find_header({lines.begin(), first}, layout).empty()) return;
    bool has_whole = false, has_padding = false;
    for (const TableLine& line : std::span(first, lines.end())) {
        if (line.is_comment()) continue;
        if (!number_in(line.text)) return;
        has_whole = has_whole || to_number(line.text);
        has_padding = has_padding || (!to_number(line.text) && line.text.ends_with('0'));
    }
    if (!has_whole || has_padding) {
        reject("{}:{}: {} could be one number or two; write decimal points, or name both columns in a header", file,
               first->number, excerpt(first->text));
    }
    layout = {.separator = ';', .columns = {0}};
}

}  // namespace

bool TableLine::is_comment() const {
    return trim(text).starts_with('#') && !marks_a_gap(text.substr(0, text.find_first_of(",;\t")));
}

Cells TableLine::cells(char separator) const {
    Cells found;
    bool quoted = false;
    for (size_t start = 0, at = 0; at <= text.size(); ++at) {
        if (at < text.size() && text[at] == '"') quoted = !quoted;
        if (at < text.size() && (quoted || text[at] != separator)) continue;
        const std::string_view cell = trim(text.substr(start, at - start), " \t\"");
        if (!cell.empty() || separator != ' ') found.push_back(cell);
        start = at + 1;
    }
    return found;
}

std::optional<double> number_in(std::string_view cell) {
    const size_t comma = cell.find(',');
    if (comma == nowhere) return to_number(cell);
    std::string with_point(cell);
    with_point[comma] = '.';
    return comma + 1 == cell.size() ? std::nullopt : to_number(with_point);
}

TableLayout TableLayout::find(const std::string& file, std::span<const TableLine> lines) {
    std::vector<TableLine> sample;
    for (auto line = lines.rbegin(); line != lines.rend() && sample.size() < sample_lines; ++line) {
        if (!line->is_comment()) sample.push_back(*line);
    }
    TableLayout layout = find_columns(sample);
    if (layout.columns.empty())
        reject("{}: has no row of plain numbers; its last line is {}", file, excerpt(lines.back().text));
    settle_lone_commas(file, lines, layout);

    auto first = std::ranges::find_if(lines, [&](const TableLine& line) {
        return !line.is_comment() &&
               std::ranges::includes(columns_with_numbers(line.cells(layout.separator)), layout.columns);
    });
    if (const Cells header = find_header({lines.begin(), first}, layout); !header.empty()) {
        for (const size_t column : layout.columns) layout.names.push_back(plain_name(header[column]));
    }
    while (first != lines.begin() && is_spoilt_row(first[-1], layout)) --first;
    layout.first_row = first - lines.begin();
    return layout;
}

}  // namespace echolux
