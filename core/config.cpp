#include "core/config.h"

#include <fmt/ranges.h>

#include <charconv>
#include <numeric>

#include "core/config_node.h"
#include "core/error.h"

namespace echolux {
namespace {

using Kind = ConfigNode::Kind;

size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b.size(); ++j) {
            const size_t best = std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)});
            diagonal = std::exchange(row[j], best);
        }
    }
    return row.back();
}

bool is_close(std::string_view word, std::string_view known) {
    return edit_distance(word, known) <= std::max<size_t>(1, known.size() / 3);
}

bool same_word(std::string_view a, std::string_view b) {
    return std::ranges::equal(a, b,
                              [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

auto find_entry(ConfigNode& map, std::string_view key) {
    return std::ranges::find_if(map.children, [&](const auto& entry) { return same_word(entry->key, key); });
}

std::string describe(Bounds bounds) {
    const bool has_low = bounds.low > Bounds{}.low, has_high = bounds.high < Bounds{}.high;
    std::string text = has_low ? fmt::format("{} {:g}", bounds.excludes_low ? "above" : "at least", bounds.low) : "";
    if (has_high) text += fmt::format("{}at most {:g}", has_low ? " and " : "", bounds.high);
    return text;
}

}  // namespace

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return lower;
}

std::string suggest(std::string_view word, std::span<const std::string_view> choices) {
    if (choices.empty()) return "nothing is accepted here";
    const std::string lower = lower_case(word);
    const std::string_view closest =
        *std::ranges::min_element(choices, {}, [&](std::string_view choice) { return edit_distance(lower, choice); });
    return fmt::format("{}choose from: {}",
                       is_close(lower, closest) ? fmt::format("did you mean {}? Or ", closest) : "",
                       fmt::join(choices, ", "));
}

bool Config::is_map() const { return node_->kind == Kind::map; }
bool Config::is_list() const { return node_->kind == Kind::list; }

std::optional<Config> Config::find(std::string_view key) const {
    if (!is_map() && node_->kind != Kind::empty) fail("expected settings, as in {name: value}");
    if (std::ranges::count(node_->keys_asked_for, key) == 0) node_->keys_asked_for.emplace_back(key);
    const auto entry = find_entry(*node_, key);
    if (entry == node_->children.end()) return std::nullopt;
    (*entry)->read = true;
    return Config(*entry);
}

Config Config::operator[](std::string_view key) const {
    if (const std::optional<Config> value = find(key)) return *value;
    for (const auto& entry : node_->children) {
        if (entry->read || !is_close(lower_case(entry->key), key)) continue;
        Config(entry).fail(fmt::format("unknown setting; did you mean {}?", key));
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
    if (!is_map() && node_->kind != Kind::empty) fail("expected settings, as in {name: value}");
    std::vector<std::pair<std::string, Config>> entries;
    for (const auto& entry : node_->children) {
        entry->read = true;
        entries.emplace_back(entry->key, Config(entry));
    }
    return entries;
}

std::vector<Config> Config::items() const {
    if (!is_list()) fail("expected a list, as in [a, b]");
    std::vector<Config> items;
    items.reserve(node_->children.size());
    for (const auto& item : node_->children) items.push_back(Config(item));
    return items;
}

std::vector<Config> Config::items(size_t count) const {
    if (!is_list() || node_->children.size() != count) {
        fail(fmt::format("expected a list of {} values, with commas between them and decimal points in them", count));
    }
    return items();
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
    std::string_view digits = text();
    if (digits.starts_with('+')) digits.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error != std::errc() || end != digits.data() + digits.size() || !std::isfinite(value)) {
        fail(fmt::format("expected a number, with a decimal point and no unit, but found \"{}\"", text()));
    }
    if (value < bounds.low || value > bounds.high || (bounds.excludes_low && value == bounds.low)) {
        fail(fmt::format("must be {}, but is {}", describe(bounds), text()));
    }
    return value;
}

int Config::integer(int low, int high) const {
    const double value = number({static_cast<double>(low), static_cast<double>(high)});
    if (value != std::floor(value)) fail(fmt::format("must be a whole number, but is {}", text()));
    return static_cast<int>(value);
}

Vec3d Config::vector(Bounds bounds) const {
    const std::vector<Config> parts = items(3);
    return {parts[0].number(bounds), parts[1].number(bounds), parts[2].number(bounds)};
}

std::filesystem::path Config::path() const {
    std::string name = text();
    std::ranges::replace(name, '\\', '/');
    return node_->source->folder / name;
}

size_t Config::choice(std::span<const std::string_view> words) const {
    const auto word = std::ranges::find_if(words, [&](std::string_view known) { return same_word(known, text()); });
    if (word == words.end()) fail(fmt::format("\"{}\" is unknown; {}", text(), suggest(text(), words)));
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

void Config::fail(std::string_view cause) const {
    reject("{}:{}:{}: {}{}{}", node_->source->name, node_->line, node_->column, node_->key,
           node_->key.empty() ? "" : ": ", cause);
}

void Config::reject_unread() const {
    for (const auto& child : node_->children) {
        if (is_map() && !child->read) {
            const std::vector<std::string_view> known(node_->keys_asked_for.begin(), node_->keys_asked_for.end());
            Config(child).fail("unknown setting; " + suggest(child->key, known));
        }
        Config(child).reject_unread();
    }
}

Config Config::over(const Config& base) const {
    if (!is_map() || !base.is_map()) return *this;
    auto merged = std::make_shared<ConfigNode>(*node_);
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
