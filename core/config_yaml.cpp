// Config to and from YAML text: the only code that sees yaml-cpp.
#include <yaml-cpp/yaml.h>

#include <fstream>
#include <set>

#include "core/config_node.h"
#include "core/error.h"
#include "core/output_file.h"

namespace echolux {
namespace {

constexpr size_t max_yaml_bytes = size_t{16} << 20;
constexpr size_t max_yaml_values = 2'000'000;  // after aliases are expanded
constexpr int max_yaml_depth = 32;

using NodePointer = std::shared_ptr<ConfigNode>;

class TreeBuilder {
public:
    explicit TreeBuilder(ConfigNode::Source source)
        : source_(std::make_shared<ConfigNode::Source>(std::move(source))) {}

    /// A map's entry stands where its key does.
    NodePointer build(const YAML::Node& yaml, const YAML::Mark& mark, const std::string& key, int depth) {
        if (++values_ > max_yaml_values) fail(mark, fmt::format("more than {} values", max_yaml_values));
        if (depth > max_yaml_depth) fail(mark, fmt::format("nested more than {} deep", max_yaml_depth));
        auto node = std::make_shared<ConfigNode>(ConfigNode{
            .source = source_, .line = std::max(mark.line, 0) + 1, .column = std::max(mark.column, 0) + 1, .key = key});
        if (yaml.IsScalar()) {
            node->kind = ConfigNode::Kind::scalar;
            node->scalar = yaml.Scalar();
        } else if (yaml.IsSequence()) {
            node->kind = ConfigNode::Kind::list;
            for (const YAML::Node& item : yaml) node->children.push_back(build(item, item.Mark(), key, depth + 1));
        } else if (yaml.IsMap()) {
            node->kind = ConfigNode::Kind::map;
            add_entries(yaml, *node, depth);
        }
        return node;
    }

    [[noreturn]] void fail(const YAML::Mark& mark, std::string_view cause) const {
        reject("{}:{}:{}: {}", source_->name, std::max(mark.line, 0) + 1, std::max(mark.column, 0) + 1, cause);
    }

private:
    void add_entries(const YAML::Node& yaml, ConfigNode& map, int depth) {
        std::set<std::string> keys;
        NodePointer merged;  // YAML's "<<: *anchor"
        for (const auto& entry : yaml) {
            if (!entry.first.IsScalar()) fail(entry.first.Mark(), "a key must be a plain word");
            const std::string& key = entry.first.Scalar();
            if (!keys.insert(lower_case(key)).second) fail(entry.first.Mark(), fmt::format("{} is set twice", key));
            NodePointer value = build(entry.second, entry.first.Mark(), key, depth + 1);
            if (key == "<<" && value->kind == ConfigNode::Kind::map) {
                merged = std::move(value);
            } else {
                map.children.push_back(std::move(value));
            }
        }
        if (!merged) return;
        for (const NodePointer& entry : merged->children) {
            if (!keys.contains(lower_case(entry->key))) map.children.push_back(entry);
        }
    }

    std::shared_ptr<const ConfigNode::Source> source_;
    size_t values_ = 0;
};

/// YAML allows a lone carriage return to end a line, but yaml-cpp reads on past it.
std::string with_plain_line_ends(std::string_view yaml) {
    std::string text(yaml);
    if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
    return text;
}

void emit(const ConfigNode& node, YAML::Emitter& out) {
    switch (node.kind) {
        case ConfigNode::Kind::empty:
            out << YAML::Null;
            break;
        case ConfigNode::Kind::scalar:
            out << node.scalar;
            break;
        case ConfigNode::Kind::list:
            if (node.children.empty() || node.children[0]->kind == ConfigNode::Kind::scalar) out << YAML::Flow;
            out << YAML::BeginSeq;
            for (const NodePointer& item : node.children) emit(*item, out);
            out << YAML::EndSeq;
            break;
        case ConfigNode::Kind::map:
            out << YAML::BeginMap;
            for (const NodePointer& entry : node.children) emit(*entry, out << YAML::Key << entry->key << YAML::Value);
            out << YAML::EndMap;
    }
}

}  // namespace

Config Config::load(const std::filesystem::path& path) {
    require_file(path);
    if (file_size(path) > max_yaml_bytes) reject("{}: YAML is limited to {} MB", path.string(), max_yaml_bytes >> 20);
    std::ifstream file(path, std::ios::binary);
    return parse(std::string(std::istreambuf_iterator<char>(file), {}), path.string(), path.parent_path());
}

Config Config::parse(std::string_view yaml, std::string name, std::filesystem::path folder) {
    TreeBuilder builder({std::move(name), std::move(folder)});
    try {
        std::vector<YAML::Node> documents = YAML::LoadAll(with_plain_line_ends(yaml));
        while (documents.size() > 1 && documents.back().IsNull()) documents.pop_back();
        if (documents.size() > 1) builder.fail(documents[1].Mark(), "a second YAML document begins here");
        const YAML::Node root = documents.empty() ? YAML::Node() : documents[0];
        return Config(builder.build(root, root.Mark(), "", 0));
    } catch (const YAML::Exception& error) {
        builder.fail(error.mark, "not valid YAML: " + error.msg);
    }
}

std::string Config::to_yaml() const {
    YAML::Emitter out;
    emit(*node_, out);
    return std::string(out.c_str()) + "\n";
}

}  // namespace echolux
