#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace echolux {

/// What stands in `read_text` for a byte that is not UTF-8.
inline constexpr std::string_view unreadable_letter = "\uFFFD";

/// A file that someone typed or saved, as UTF-8 with plain line ends and no byte order mark. A no-break space is a
/// space, except within a word.
std::string read_text(const std::filesystem::path& path, size_t max_bytes);

std::string lower_case(std::string_view text);

/// In any letter case.
bool same_word(std::string_view a, std::string_view b);

std::string_view trim(std::string_view text, std::string_view fillers = " \t");

/// Someone's text in a message: in quotes, and cut short if it is long.
std::string excerpt(std::string_view text);

/// Whether `word` could be a slip for `known`, which is in lower case.
bool is_misspelling(std::string_view word, std::string_view known);

/// "did you mean X? Or choose from: ...", for a word that is none of `choices`.
std::string suggest(std::string_view word, std::span<const std::string_view> choices);

}  // namespace echolux
