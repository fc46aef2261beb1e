// Config to and from YAML text: the only code that sees yaml-cpp.
#include <yaml-cpp/emitter.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "core/config_node.h"
#include "core/error.h"

namespace echolux {
namespace {

constexpr size_t max_yaml_bytes = size_t{48} << 20;  // enough for a camera with two of the largest maps
constexpr size_t max_values = 1'000'000, max_expanded_bytes = size_t{64} << 20;  // with aliases written out
constexpr size_t max_depth = 32, max_map_keys = 1000, max_key_bytes = 200;

using Kind = ConfigNode::Kind;
using NodePointer = std::shared_ptr<ConfigNode>;

/// Builds the tree as the parser goes, so that a file past a limit is dropped there and then.
class TreeBuilder : public YAML::EventHandler {
public:
    explicit TreeBuilder(ConfigNode::Source source)
        : source_(std::make_shared<ConfigNode::Source>(std::move(source))) {}

    NodePointer root() const { return root_ ? root_ : std::make_shared<ConfigNode>(ConfigNode{.source = source_}); }
    /// Of the last key or value that was whole.
    int last_line() const { return last_line_; }

    [[noreturn]] void fail(const YAML::Mark& mark, std::string_view cause) const {
        reject("{}:{}:{}: {}", source_->name, std::max(mark.line, 0) + 1, std::max(mark.column, 0) + 1, cause);
    }

    void OnDocumentStart(const YAML::Mark& mark) override {
        // The parser makes empty documents without end of a comma that stands by itself.
        if (mark.pos == document_start_) fail(mark, "not valid YAML: a comma stands outside any brackets");
        document_start_ = mark.pos;
    }
    void OnDocumentEnd() override {}
    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        if (!open_.empty()) finish(add(mark, Kind::empty), anchor);
    }
    void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  const std::string& text) override {
        finish(add(mark, Kind::scalar, text), anchor);
    }
    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        if (!anchored_.contains(anchor)) fail(mark, "an alias cannot stand within its own anchor");
        repeat(*anchored_[anchor], mark);
    }
    void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value /*style*/) override {
        open_.push_back({add(mark, Kind::list), anchor});
    }
    void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value /*style*/) override {
        open_.push_back({add(mark, Kind::map), anchor});
    }
    void OnSequenceEnd() override { close(); }
    void OnMapEnd() override {
        merge_in(open_.back());
        close();
    }

private:
    /// A list or a map whose end is yet to come.
    struct Open {
        NodePointer node;
        YAML::anchor_t anchor;
        std::optional<std::pair<std::string, YAML::Mark>> key;  ///< that waits for its value
        std::set<std::string> keys;                             ///< in lower case
    };

    void count(const ConfigNode& node, const YAML::Mark& mark, size_t depth) {
        bytes_ += node.key.size() + node.scalar.size();
        if (++values_ > max_values) fail(mark, fmt::format("YAML is limited to {} values", max_values));
        if (bytes_ > max_expanded_bytes)
            fail(mark, fmt::format("YAML is limited to {} MB with its aliases written out", max_expanded_bytes >> 20));
        if (depth > max_depth) fail(mark, fmt::format("nested more than {} deep", max_depth));
    }

    /// A key is kept for the value that follows, and a map's entry stands where its key does.
    NodePointer add(YAML::Mark mark, Kind kind, const std::string& text = {}) {
        if (kind == Kind::scalar) last_line_ = mark.line;
        if (text.find(unreadable_letter) != std::string::npos)
            fail(mark, excerpt(text) + " is not in UTF-8; save the file in that encoding");
        if (open_.empty() && root_) fail(mark, "a second YAML document begins here, or a line is indented too little");
        auto node = std::make_shared<ConfigNode>(ConfigNode{.kind = kind, .source = source_, .scalar = text});
        if (open_.empty()) {
            root_ = node;
        } else if (auto& [parent, anchor, key, keys] = open_.back(); parent->kind == Kind::list) {
            node->key = parent->key;
            parent->children.push_back(node);
        } else if (key) {
            std::tie(node->key, mark) = *std::exchange(key, std::nullopt);
            if (kind == Kind::empty) check_bare_key(*parent, node->key, mark);
            parent->children.push_back(node);
        } else {
            if (kind != Kind::scalar) fail(mark, "a key must be a plain word");
            if (!add_key(keys, text, mark)) fail(mark, fmt::format("{} is set twice", text));
            key = {text, mark};
            return node;
        }
        node->line = mark.line + 1, node->column = mark.column + 1;
        count(*node, mark, open_.size());
        return node;
    }

    /// Whether it is new.
    bool add_key(std::set<std::string>& keys, const std::string& key, const YAML::Mark& mark) const {
        if (key.size() > max_key_bytes) fail(mark, fmt::format("a key is limited to {} bytes", max_key_bytes));
        if (keys.size() == max_map_keys) fail(mark, fmt::format("a block is limited to {} keys", max_map_keys));
        return keys.insert(lower_case(key)).second;
    }

    /// Within braces, YAML takes what these slips leave for a key with no value.
    void check_bare_key(const ConfigNode& map, const std::string& key, const YAML::Mark& mark) const {
        if (!map.children.empty() && to_number(map.children.back()->scalar) && could_be_decimals(key))
            fail(mark, "a comma ends the number before it; write a decimal point, and no mark for thousands");
        if (key.find_first_of(":=") != std::string::npos)
            fail(mark, excerpt(key) + ": write a setting as name: value, with a space after the colon");
    }

    void finish(const NodePointer& node, YAML::anchor_t anchor) {
        if (anchor != YAML::NullAnchor) anchored_[anchor] = node;
    }

    void close() {
        finish(open_.back().node, open_.back().anchor);
        open_.pop_back();
    }

    /// Each use of an anchor gets a copy, since each is read on its own.
    void repeat(const ConfigNode& original, const YAML::Mark& mark) {
        const NodePointer copy = add(mark, original.kind, original.scalar);
        copy_children(original, *copy, mark, open_.size() + 1);
    }

    void copy_children(const ConfigNode& original, ConfigNode& copy, const YAML::Mark& mark, size_t depth) {
        copy.children = original.children;
        for (NodePointer& child : copy.children) {
            count(*child, mark, depth);
            const NodePointer shared = std::exchange(child, std::make_shared<ConfigNode>(*child));
            copy_children(*shared, *child, mark, depth + 1);
        }
    }

    /// YAML's "<<: *anchor", or a list of them.
    void merge_in(Open& open) const {
        ConfigNode& map = *open.node;
        const auto entry = std::ranges::find(map.children, "<<", [](const NodePointer& child) { return child->key; });
        if (entry == map.children.end()) return;
        const std::vector<NodePointer> others = (*entry)->kind == Kind::list ? (*entry)->children : std::vector{*entry};
        if (std::ranges::any_of(others, [](const NodePointer& other) { return other->kind != Kind::map; })) return;
        YAML::Mark mark;
        mark.line = (*entry)->line - 1, mark.column = (*entry)->column - 1;
        map.children.erase(entry);
        for (const NodePointer& other : others) {
            for (const NodePointer& child : other->children) {
                if (add_key(open.keys, child->key, mark)) map.children.push_back(child);
            }
        }
    }

    std::shared_ptr<const ConfigNode::Source> source_;
    NodePointer root_;
    std::vector<Open> open_;
    std::map<YAML::anchor_t, NodePointer> anchored_;
    size_t values_ = 0, bytes_ = 0;
    int last_line_ = 0, document_start_ = -1;
};

/// The parser reads all that stands in brackets before it reports any, so that is measured first.
void check_size(std::string_view yaml, const std::string& name) {
    constexpr size_t most_open = 1000;  // far more than `max_depth`, since those in comments and quotes count too
    if (yaml.size() > max_yaml_bytes) reject("{}: YAML is limited to {} MB", name, max_yaml_bytes >> 20);
    size_t marks = 0, open = 0;
    for (const char letter : yaml) {
        if (letter == '[' || letter == '{') ++open;
        if ((letter == ']' || letter == '}') && open > 0) --open;
        if (open > most_open) reject("{}: brackets are nested more than {} deep", name, max_depth);
        if (open > 0 && std::string_view("[{,:?&*!'\"").find(letter) != std::string_view::npos) ++marks;
        if (marks > max_values)
            reject("{}: YAML is limited to {} commas, colons, quotes and the like in brackets", name, max_values);
    }
}

/// The slip in a line that explains the parser's own message, if it shows one.
std::string_view find_slip(std::string_view line) {
    const std::string_view words = trim(line.substr(0, line.find(" #")));
    if (words.empty() || words[0] == '#') return "";
    if (line.find('\t') < line.find_first_not_of(" \t")) return "indent with spaces, not tabs";
    if (words.starts_with("```")) return "leave out the marks of a code block";
    if (words.find_first_of(":=") != std::string_view::npos && words.find(": ") == std::string_view::npos &&
        words.back() != ':')
        return "write a setting as name: value, with a space after the colon";
    if (words.find('"') < words.find('\\') && words.find('\\') != std::string_view::npos)
        return "within double quotes a backslash begins an escape; write a path with / or in 'single quotes'";
    if (std::ranges::count(words, '"') % 2 == 1) return "a quote is not closed";
    return "";
}

/// A slip often comes to light some lines later, so the search begins at the last one that made sense.
[[noreturn]] void explain(const YAML::Exception& error, std::string_view yaml, const TreeBuilder& builder) {
    YAML::Mark mark;
    std::string_view line;
    for (; mark.line <= error.mark.line && !yaml.empty(); ++mark.line) {
        line = yaml.substr(0, yaml.find('\n'));
        yaml.remove_prefix(std::min(line.size() + 1, yaml.size()));
        if (mark.line >= std::min(builder.last_line(), error.mark.line - 1) && !find_slip(line).empty())
            builder.fail(mark, fmt::format("not valid YAML: {}, in {}", find_slip(line), excerpt(trim(line))));
    }
    const bool is_printable =
        std::ranges::all_of(error.msg, [](unsigned char letter) { return letter >= ' ' && letter < 127; });
    builder.fail(error.mark,
                 fmt::format("not valid YAML: {:.60}; check the indentation, brackets and quotes at or before {}",
                             is_printable ? error.msg : "a stray character", excerpt(trim(line))));
}

NodePointer parse_tree(std::string_view yaml, ConfigNode::Source source) {
    check_size(yaml, source.name);
    TreeBuilder builder(std::move(source));
    // With a line end after it, the parser would let an unclosed quote take in the rest of the file.
    std::istringstream stream(std::string(yaml.substr(0, yaml.find_last_not_of(" \t\r\n") + 1)));
    try {
        for (YAML::Parser parser(stream); parser.HandleNextDocument(builder);) {
        }
    } catch (const YAML::Exception& error) {
        explain(error, yaml, builder);
    }
    return builder.root();
}

void emit(const ConfigNode& node, YAML::Emitter& out) {
    switch (node.kind) {
        case Kind::empty:
            out << YAML::Null;
            break;
        case Kind::scalar:
            if (node.scalar.size() > 1000) out << YAML::DoubleQuoted;  // plain text is several times as slow, both ways
            out << node.scalar;
            break;
        case Kind::list:
            if (node.children.empty() || node.children[0]->kind == Kind::scalar) out << YAML::Flow;
            out << YAML::BeginSeq;
            for (const NodePointer& item : node.children) emit(*item, out);
            out << YAML::EndSeq;
            break;
        case Kind::map:
            out << YAML::BeginMap;
            for (const NodePointer& entry : node.children) emit(*entry, out << YAML::Key << entry->key << YAML::Value);
            out << YAML::EndMap;
    }
}

}  // namespace

Config Config::load(const std::filesystem::path& path) {
    Config config(parse_tree(read_text(path, max_yaml_bytes), {path.string(), path.parent_path(), path}));
    if (config.is_empty()) reject("{}: is empty, or holds only comments", path.string());
    return config;
}

Config Config::parse(std::string_view yaml, std::string name, std::filesystem::path folder) {
    return Config(parse_tree(yaml, {std::move(name), std::move(folder)}));
}

std::string Config::to_yaml() const {
    YAML::Emitter out;
    emit(*node_, out);
    return std::string(out.c_str()) + "\n";
}

}  // namespace echolux
