#include "core/text.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <locale>
#include <numeric>
#include <utility>
#include <vector>

#include "core/error.h"
#include "core/input_file.h"

namespace echolux {
namespace {

template <typename Wide>
const auto& utf8_codec() {
    return std::use_facet<std::codecvt<Wide, char8_t, std::mbstate_t>>(std::locale::classic());
}

/// As PowerShell and Excel's "Unicode text" write it, with a byte order mark. It is empty if that is not valid.
std::string from_utf16(std::string_view bytes) {
    const size_t high = bytes[0] == '\xFE' ? 0 : 1;
    std::u16string units(bytes.size() / 2, 0);
    for (size_t at = 0; at < units.size(); ++at)
        units[at] = static_cast<uint8_t>(bytes[2 * at + high]) << 8 | static_cast<uint8_t>(bytes[2 * at + 1 - high]);
    std::u8string text(3 * units.size(), 0);
    std::mbstate_t state{};
    const char16_t* read_to = nullptr;
    char8_t* written_to = nullptr;
    const auto result = utf8_codec<char16_t>().out(state, units.data(), units.data() + units.size(), read_to,
                                                   text.data(), text.data() + text.size(), written_to);
    return {text.data(), result == std::codecvt_base::ok ? written_to : text.data()};
}

/// Of the first letter, or 0 if that is not UTF-8.
size_t letter_bytes(std::string_view text) {
    if (static_cast<uint8_t>(text[0]) < 128) return 1;
    std::mbstate_t state{};
    const auto* first = reinterpret_cast<const char8_t*>(text.data());
    return utf8_codec<char32_t>().length(state, first, first + text.size(), 1);
}

std::string plain_text(std::string_view rest) {
    const auto is_in_word = [](unsigned char letter) { return std::isalnum(letter) != 0; };
    std::string text;
    text.reserve(rest.size());
    while (!rest.empty()) {
        std::string_view letter = rest.substr(0, rest.starts_with("\r\n") ? 2 : letter_bytes(rest));
        rest.remove_prefix(std::max<size_t>(letter.size(), 1));
        if (letter.empty()) {
            letter = unreadable_letter;
        } else if (letter[0] == '\r') {
            letter = "\n";
        } else if (letter == "\uFEFF") {
            continue;
        } else if (letter == "\u00A0") {
            if (text.empty() || rest.empty() || !is_in_word(text.back()) || !is_in_word(rest[0])) letter = " ";
        }
        text += letter;
    }
    return text;
}

size_t edit_distance(std::string_view word, std::string_view known) {
    std::vector<size_t> row(known.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : lower_case(word.substr(0, 2 * known.size() + 1))) {  // any longer is far off anyway
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= known.size(); ++j) {
            const size_t best = std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == known[j - 1] ? 0 : 1)});
            diagonal = std::exchange(row[j], best);
        }
    }
    return row.back();
}

}  // namespace

std::string read_text(const std::filesystem::path& path, size_t max_bytes) {
    std::string bytes = read_bytes(path, max_bytes);
    if (bytes.starts_with("\x89HDF")) reject("{}: is an HDF5 file, but a text file is needed here", path.string());
    const bool is_utf16 = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
    if (is_utf16) bytes = from_utf16(bytes);
    if ((is_utf16 && bytes.empty()) || bytes.find('\0') != std::string::npos)
        reject("{}: is not a text file; save it as plain text in UTF-8", path.string());
    return plain_text(bytes);
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return lower;
}

bool same_word(std::string_view a, std::string_view b) {
    return std::ranges::equal(a, b,
                              [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

std::string_view trim(std::string_view text, std::string_view fillers) {
    text.remove_prefix(std::min(text.find_first_not_of(fillers), text.size()));
    return text.substr(0, text.find_last_not_of(fillers) + 1);
}

std::string excerpt(std::string_view text) {
    std::string start = fmt::format("{:.70}", text);
    if (start.size() < text.size()) start += "...";
    std::ranges::replace(start, '\n', ' ');
    return fmt::format("\"{}\"", start);
}

bool is_misspelling(std::string_view word, std::string_view known) {
    return edit_distance(word, known) <= std::max<size_t>(1, known.size() / 3);
}

std::string suggest(std::string_view word, std::span<const std::string_view> choices) {
    if (choices.empty()) return "nothing is accepted here";
    const std::string_view closest = *std::ranges::min_element(choices, {}, [&](std::string_view choice) {
        return std::pair(!is_misspelling(word, choice), edit_distance(word, choice));
    });
    return fmt::format("{}choose from: {}",
                       is_misspelling(word, closest) ? fmt::format("did you mean {}? Or ", closest) : "",
                       fmt::join(choices, ", "));
}

}  // namespace echolux
