#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/geometry.h"
#include "core/numbers.h"
#include "core/text.h"

namespace echolux {

struct ConfigNode;

/// A value in a YAML file that knows where it stands, so that every complaint names file, line and cause.
/// Reading marks keys; call `reject_unread()` on the root afterwards, so that a misspelt key stops the run.
class Config {
public:
    static Config load(const std::filesystem::path& path);
    /// `name` stands for the text in messages, and paths in it are relative to `folder`.
    static Config parse(std::string_view yaml, std::string name, std::filesystem::path folder = {});

    /// Nothing follows the colon, or null does.
    bool is_empty() const;
    bool is_map() const;
    bool is_list() const;
    /// Whether this is that word, in any letter case.
    bool is_word(std::string_view word) const;
    /// The file that it stands in. Empty for text that was parsed.
    const std::filesystem::path& file() const;

    /// The setting that a map must have.
    Config operator[](std::string_view key) const;
    std::optional<Config> find(std::string_view key) const;
    /// Whether this is a map with that key. It does not count as reading it.
    bool has(std::string_view key) const;
    /// The setting, or an empty map in its place: for a block of optional settings.
    Config section(std::string_view key) const;
    std::vector<std::pair<std::string, Config>> entries() const;
    std::vector<Config> items() const;
    std::vector<Config> items(size_t count) const;
    /// The items of a list that is not empty, or a single value as a list of one.
    std::vector<Config> one_or_more() const;

    const std::string& text() const;
    bool flag() const;
    double number(Bounds bounds = {}) const;
    int integer(int low, int high) const;
    uint64_t count() const;
    /// [low, high], or one number for both.
    std::pair<double, double> range(Bounds bounds) const;
    Vec3d vector(Bounds bounds = {}) const;
    /// Relative to the file that names it. Backslashes separate folders too, and "~/" is the home folder.
    std::filesystem::path path() const;
    /// The index of this word among `words`, in any letter case.
    size_t choice(std::span<const std::string_view> words) const;
    /// The row of a table whose `name` is this word.
    template <typename Table>
    const auto& row_of(const Table& table) const {
        std::vector<std::string_view> names;
        for (const auto& row : table) names.emplace_back(row.name);
        return table[choice(names)];
    }

    std::string text_or(std::string_view key, std::string fallback) const;
    bool flag_or(std::string_view key, bool fallback) const;
    double number_or(std::string_view key, double fallback, Bounds bounds = {}) const;
    int integer_or(std::string_view key, int fallback, int low, int high) const;
    Vec3d vector_or(std::string_view key, Vec3d fallback, Bounds bounds = {}) const;

    /// Throws an InputError, as "file:line:column: key: cause".
    [[noreturn]] void fail(std::string_view cause) const;
    void reject_unread() const;

    /// This map laid over `base`: maps merge key by key, and anything else replaces.
    Config over(const Config& base) const;
    Config without(std::string_view key) const;
    std::string to_yaml() const;

private:
    explicit Config(std::shared_ptr<ConfigNode> node) : node_(std::move(node)) {}
    /// "file:line:column: key".
    std::string place() const;
    void require_settings() const;
    std::vector<Config> list_items(bool has_expected_length) const;

    std::shared_ptr<ConfigNode> node_;
};

}  // namespace echolux
