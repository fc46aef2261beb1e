#include "core/config.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>

#include "core/config_node.h"
#include "core/error.h"

namespace echolux {
namespace {

using Kind = ConfigNode::Kind;

auto find_entry(ConfigNode& map, std::string_view key) {
    return std::ranges::find_if(map.children, [&](const auto& entry) { return same_word(entry->key, key); });
}

/// Whether nothing but a comma stands between two items of a list.
bool touch(const ConfigNode& left, const ConfigNode& right) {
    return left.line == right.line && left.column + left.scalar.size() + 1 == right.column;
}

/// YAML takes the 0,5 of [0,5, 1,5] for two numbers. A pair like that shows if the other commas have a space after
/// them, or if its second part begins with a zero. Returns the index of that part, or 0.
size_t find_split_number(const ConfigNode& list, bool has_expected_length) {
    const auto& items = list.children;
    for (size_t at = 1; at < items.size(); ++at) {
        const ConfigNode &whole = *items[at - 1], &part = *items[at];
        if (!touch(whole, part) || whole.scalar.find('.') != std::string::npos || !to_number(whole.scalar) ||
            !could_be_decimals(part.scalar))
            continue;
        const bool stands_apart = items.size() > 2 && (at < 2 || !touch(*items[at - 2], whole)) &&
                                  (at + 1 == items.size() || !touch(part, *items[at + 1]));
        const bool is_padded = part.scalar.size() > 1 && part.scalar[0] == '0';
        if (is_padded || (stands_apart && !has_expected_length)) return at;
    }
    return 0;
}

/// Why a word that looks right may not be.
std::string_view advice_for(std::string_view word) {
    for (const std::string_view quote : {"“", "”", "„", "‘", "«"}) {
        if (word.find(quote) != std::string_view::npos) return "it has typeset quotes, and YAML takes straight ones; ";
    }
    return "";
}

}  // namespace

bool could_be_decimals(std::string_view word) {
    return word.find_first_of("0123456789") == 0 && word.find('.') == std::string_view::npos && to_number(word);
}

bool Config::is_empty() const { return node_->kind == Kind::empty; }
bool Config::is_map() const { return node_->kind == Kind::map; }
bool Config::is_list() const { return node_->kind == Kind::list; }
bool Config::is_word(std::string_view word) const {
    return node_->kind == Kind::scalar && same_word(node_->scalar, word);
}
const std::filesystem::path& Config::file() const { return node_->source->file; }

void Config::require_settings() const {
    if (is_list()) fail("expected settings, as in {name: value}, but found a list");
    if (node_->kind != Kind::scalar) return;
    fail(fmt::format("expected settings, as in {{name: value}} with a space after each colon, but found {}",
                     excerpt(node_->scalar)));
}

std::optional<Config> Config::find(std::string_view key) const {
    require_settings();
    if (std::ranges::count(node_->keys_asked_for, key) == 0) node_->keys_asked_for.emplace_back(key);
    const auto entry = find_entry(*node_, key);
    if (entry == node_->children.end()) return std::nullopt;
    (*entry)->read = true;
    return Config(*entry);
}

Config Config::operator[](std::string_view key) const {
    if (const std::optional<Config> value = find(key)) return *value;
    for (const auto& entry : node_->children) {
        if (entry->read || !is_misspelling(entry->key, key)) continue;
        Config(entry).fail(fmt::format("unknown setting; {}did you mean {}?", advice_for(entry->key), key));
    }
    fail(fmt::format("the setting {} is missing", key));
}

bool Config::has(std::string_view key) const { return is_map() && find_entry(*node_, key) != node_->children.end(); }

Config Config::section(std::string_view key) const {
    if (const std::optional<Config> value = find(key)) return *value;
    return Config(std::make_shared<ConfigNode>(
        ConfigNode{.source = node_->source, .line = node_->line, .column = node_->column, .key = std::string(key)}));
}

std::vector<std::pair<std::string, Config>> Config::entries() const {
    require_settings();
    std::vector<std::pair<std::string, Config>> entries;
    for (const auto& entry : node_->children) {
        entry->read = true;
        entries.emplace_back(entry->key, Config(entry));
    }
    return entries;
}

std::vector<Config> Config::list_items(bool has_expected_length) const {
    if (const size_t at = find_split_number(*node_, has_expected_length); at > 0) {
        const std::string &whole = node_->children[at - 1]->scalar, &part = node_->children[at]->scalar;
        Config(node_->children[at - 1])
            .fail(fmt::format("{0:.20},{1:.20} could be one number or two; write a decimal point and no mark for "
                              "thousands, or else a space after the comma",
                              whole, part));
    }
    std::vector<Config> items;
    items.reserve(node_->children.size());
    for (const auto& item : node_->children) items.push_back(Config(item));
    return items;
}

std::vector<Config> Config::items() const {
    if (!is_list()) fail("expected a list, as in [a, b]");
    return list_items(false);
}

std::vector<Config> Config::items(size_t count) const {
    if (is_list() && node_->children.size() == count) return list_items(true);
    fail(fmt::format("expected a list of {} values in [brackets], with commas between them and decimal points in them",
                     count));
}

std::vector<Config> Config::one_or_more() const {
    if (is_list() && node_->children.empty()) fail("the list is empty");
    return is_list() ? items() : std::vector{*this};
}

const std::string& Config::text() const {
    if (node_->kind != Kind::scalar) fail(node_->kind == Kind::empty ? "the value is missing" : "expected one value");
    return node_->scalar;
}

bool Config::flag() const {
    static constexpr std::string_view words[] = {"false", "true", "no", "yes", "off", "on"};
    return choice(words) % 2 == 1;
}

double Config::number(Bounds bounds) const {
    const std::optional<double> value = to_number(text());
    return value && bounds.holds(*value) ? *value : parse_number(place(), text(), bounds);  // the place is costly
}

int Config::integer(int low, int high) const { return parse_integer(place(), text(), {1.0 * low, 1.0 * high}); }

uint64_t Config::count() const { return parse_count(place(), text()); }

std::pair<double, double> Config::range(Bounds bounds) const {
    const std::vector<Config> ends = is_list() ? items(2) : std::vector{*this, *this};
    const double low = ends[0].number(bounds), high = ends[1].number(bounds);
    if (low > high) fail("a range is [lowest, highest]");
    return {low, high};
}

Vec3d Config::vector(Bounds bounds) const {
    const std::vector<Config> parts = items(3);
    return {parts[0].number(bounds), parts[1].number(bounds), parts[2].number(bounds)};
}

std::filesystem::path Config::path() const {
    std::string name = text();
    if (name.empty()) fail("the name is empty");
    if (std::ranges::any_of(name, [](unsigned char letter) { return letter < ' '; }))
        fail("within double quotes a backslash begins an escape; write the path with / or in 'single quotes'");
    std::ranges::replace(name, '\\', '/');
    const char* home = std::getenv("HOME");
    if (name.starts_with("~/") && home != nullptr) name.replace(0, 1, home);
    std::filesystem::path path = node_->source->folder / name;
    std::error_code absent;
    if (!advice_for(name).empty() && !exists(path, absent))
        fail(fmt::format("{}there is no {}", advice_for(name), path.string()));
    return path;
}

size_t Config::choice(std::span<const std::string_view> words) const {
    const auto word = std::ranges::find_if(words, [&](std::string_view known) { return same_word(known, text()); });
    if (word == words.end())
        fail(fmt::format("{} is unknown; {}{}", excerpt(text()), advice_for(text()), suggest(text(), words)));
    return word - words.begin();
}

std::string Config::text_or(std::string_view key, std::string fallback) const {
    if (const std::optional<Config> value = find(key)) return value->text();
    return fallback;
}

bool Config::flag_or(std::string_view key, bool fallback) const {
    const std::optional<Config> value = find(key);
    return value ? value->flag() : fallback;
}

double Config::number_or(std::string_view key, double fallback, Bounds bounds) const {
    const std::optional<Config> value = find(key);
    return value ? value->number(bounds) : fallback;
}

int Config::integer_or(std::string_view key, int fallback, int low, int high) const {
    const std::optional<Config> value = find(key);
    return value ? value->integer(low, high) : fallback;
}

Vec3d Config::vector_or(std::string_view key, Vec3d fallback, Bounds bounds) const {
    const std::optional<Config> value = find(key);
    return value ? value->vector(bounds) : fallback;
}

std::string Config::place() const {
    return fmt::format("{}:{}:{}{}{}", node_->source->name, node_->line, node_->column, node_->key.empty() ? "" : ": ",
                       node_->key);
}

void Config::fail(std::string_view cause) const { reject("{}: {}", place(), cause); }

void Config::reject_unread() const {
    for (const auto& child : node_->children) {
        if (is_map() && !child->read) {
            const std::vector<std::string_view> known(node_->keys_asked_for.begin(), node_->keys_asked_for.end());
            Config(child).fail(
                fmt::format("unknown setting; {}{}", advice_for(child->key), suggest(child->key, known)));
        }
        Config(child).reject_unread();
    }
}

Config Config::over(const Config& base) const {
    if (!is_map() || !base.is_map()) return *this;
    // Text that the program made up has no place that a user could look up, so a missing key is blamed on the base.
    const auto is_made_up = [](const ConfigNode& node) {
        return node.source->file.empty() && node.source->folder.empty();
    };
    auto merged = std::make_shared<ConfigNode>(is_made_up(*node_) && !is_made_up(*base.node_) ? *base.node_ : *node_);
    merged->children = base.node_->children;
    for (const auto& entry : node_->children) {
        const auto under = find_entry(*merged, entry->key);
        if (under == merged->children.end()) {
            merged->children.push_back(entry);
        } else {
            *under = Config(entry).over(Config(*under)).node_;
        }
    }
    return Config(merged);
}

Config Config::without(std::string_view key) const {
    auto rest = std::make_shared<ConfigNode>(*node_);
    if (is_map()) std::erase_if(rest->children, [&](const auto& entry) { return same_word(entry->key, key); });
    return Config(rest);
}

}  // namespace echolux
