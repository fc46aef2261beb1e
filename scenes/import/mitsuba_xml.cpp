#include "scenes/import/mitsuba_xml.h"

#include <charconv>
#include <pugixml.hpp>

#include "core/constants.h"
#include "core/error.h"
#include "core/input_file.h"
#include "core/text.h"
#include "scenes/files.h"

namespace echolux {
namespace fs = std::filesystem;
namespace {

// Includes, defaults and references each let a small file stand for a vast one.
constexpr size_t max_files = 10'000, max_tags = 1'000'000, max_text_bytes = size_t{64} << 20, max_defaults = 1000;
constexpr size_t max_elements = 4'000'000;
constexpr int max_depth = 32;
constexpr double max_number = 1e9;

}  // namespace

const MitsubaNode* MitsubaNode::find(std::string_view property) const {
    const auto found = std::ranges::find(children, property, &MitsubaNode::name);
    if (found == children.end()) return nullptr;
    (*found)->read_ = true;
    return *found;
}

std::vector<const MitsubaNode*> MitsubaNode::nested(std::string_view family) const {
    std::vector<const MitsubaNode*> plugins;
    for (const MitsubaNode* child : children) {
        if (child->tag == family) plugins.emplace_back(child)->read_ = true;
    }
    return plugins;
}

std::vector<std::string> MitsubaNode::unread() const {
    std::vector<std::string> names;
    for (const MitsubaNode* child : children) {
        if (!child->read_) names.push_back(child->name.empty() ? child->tag : child->name);
    }
    return names;
}

const std::string& MitsubaNode::attribute(const std::string& key) const {
    const auto found = attributes_.find(key);
    if (found == attributes_.end()) fail(fmt::format("the attribute {} is missing", key));
    return found->second;
}

std::vector<double> MitsubaNode::numbers(const std::string& key) const {
    constexpr std::string_view separators = ", :+\t\r\n";
    const std::string& text = attribute(key);
    std::vector<double> values;
    for (size_t at = text.find_first_not_of(separators); at != std::string::npos;) {
        const auto [end, error] = std::from_chars(text.data() + at, text.data() + text.size(), values.emplace_back());
        const bool is_whole = *end == 0 || separators.find(*end) != std::string_view::npos;
        if (error != std::errc() || !is_whole || !(std::abs(values.back()) < max_number))
            fail(fmt::format("expected numbers, but found {}", excerpt(text)));
        at = text.find_first_not_of(separators, end - text.data());
    }
    if (values.empty()) fail(fmt::format("the attribute {} is empty", key));
    return values;
}

double MitsubaNode::number(const std::string& key) const {
    const std::vector<double> values = numbers(key);
    if (values.size() != 1) fail(fmt::format("{} needs one number, with a decimal point", key));
    return values[0];
}

Vec3d MitsubaNode::point(const std::string& key) const {
    const std::vector<double> values = numbers(key);
    if (values.size() == 1) return {values[0], values[0], values[0]};
    if (values.size() != 3) fail(fmt::format("{} needs one number or three", key));
    return {values[0], values[1], values[2]};
}

Vec3d MitsubaNode::vector(double fallback) const {
    if (attributes_.contains("value")) return point("value");
    const auto along = [&](const std::string& axis) { return attributes_.contains(axis) ? number(axis) : fallback; };
    return {along("x"), along("y"), along("z")};
}

double MitsubaNode::number_or(std::string_view property, double fallback) const {
    const MitsubaNode* found = find(property);
    if (found == nullptr) return fallback;
    found->read_ = found->tag != "texture";  // which then is named as left out
    return found->read_ ? found->number("value") : fallback;
}

std::string MitsubaNode::text_or(std::string_view property, const std::string& fallback) const {
    const MitsubaNode* found = find(property);
    return found != nullptr ? found->attribute("value") : fallback;
}

bool MitsubaNode::flag(std::string_view property, bool fallback) const {
    const std::string word = lower_case(text_or(property, fallback ? "true" : "false"));
    if (word != "true" && word != "false") fail(fmt::format("{} must be true or false", property));
    return word == "true";
}

Vec3d MitsubaNode::vector_or(std::string_view property, Vec3d fallback) const {
    const MitsubaNode* found = find(property);
    return found != nullptr ? found->vector() : fallback;
}

Transform MitsubaNode::step() const {
    if (tag == "translate") return Transform::translation(vector());
    if (tag == "scale") return Transform::scaling(vector(1));
    if (tag == "rotate") return Transform::rotation(normalized(vector()) * radians(number("angle")));
    if (tag == "lookat") {  // Mitsuba's cameras have x to the left and y up
        const Vec3d up = attributes_.contains("up") ? point("up") : Vec3d{0, 1, 0};
        return Transform::look_at(point("origin"), point("target"), up) * Transform::scaling({-1, -1, 1});
    }
    if (tag != "matrix") fail("is not a step of a transform");
    const std::vector<double> m = numbers();
    if (m.size() == 9) return {{m[0], m[3], m[6]}, {m[1], m[4], m[7]}, {m[2], m[5], m[8]}};
    if (m.size() != 16) fail("needs 9 or 16 numbers");
    std::array<double, 16> rows{};
    std::ranges::copy(m, rows.begin());
    return Transform::from_matrix(rows);
}

Transform MitsubaNode::transform(std::string_view property) const {
    Transform whole;
    const MitsubaNode* steps = find(property);
    if (steps == nullptr) return whole;
    for (const MitsubaNode* next : steps->children) whole = next->step() * whole;
    if (!std::isnormal(whole.determinant())) steps->fail("flattens space, or turns about no axis");
    if (!std::ranges::all_of(whole.matrix(), [](double entry) { return std::abs(entry) < max_number; }))
        steps->fail(fmt::format("scales or moves by more than {:g}", max_number));
    return whole;
}

fs::path MitsubaNode::filename() const {
    if (find("filename") == nullptr) fail("the property filename is missing");
    return folder_ / text_or("filename", "");
}

void MitsubaNode::fail(std::string_view cause) const { reject("{}: <{}>: {}", place_, tag, cause); }

/// Adds one file's elements to the document.
class MitsubaDocument::FileReader {
public:
    FileReader(MitsubaDocument& document, fs::path path, Assets& assets)
        : document_(document), path_(std::move(path)), assets_(assets) {}

    void read_into(MitsubaNode& parent, int depth) {
        const std::string bytes = read_bytes(path_, max_text_bytes);
        count(document_.files_, 1, max_files, "includes");
        count(document_.text_bytes_, bytes.size(), max_text_bytes, "bytes");
        count(document_.tags_, std::ranges::count(bytes, '<'), max_tags, "tags");
        assets_.note_file(path_);
        for (size_t at = 0; at < bytes.size(); ++at) {
            if (bytes[at] == '\n') line_ends_.push_back(at);
        }
        pugi::xml_document xml;
        const pugi::xml_parse_result result = xml.load_buffer(bytes.data(), bytes.size());
        if (!result) reject("{}: not valid XML: {}", place(result.offset), result.description());
        const pugi::xml_node root = xml.document_element();
        if (root.name() != std::string_view("scene")) return add(root, parent, depth);
        if (root.attribute("version").as_int(3) < 2) {
            reject("{}: is for Mitsuba 0.x, whose properties have other names; convert it to version 3",
                   place(root.offset_debug()));
        }
        for (const pugi::xml_node child : root.children()) add(child, parent, depth);
    }

private:
    void count(size_t& total, size_t more, size_t limit, std::string_view what) const {
        total += more;
        if (total > limit) reject("{}: a Mitsuba scene is limited to {} {}", path_.string(), limit, what);
    }

    std::string place(ptrdiff_t offset) const {
        return fmt::format("{}:{}", path_.string(),
                           std::ranges::lower_bound(line_ends_, offset) - line_ends_.begin() + 1);
    }

    std::string with_defaults(std::string_view text, const MitsubaNode& node) const {
        std::string filled;
        for (size_t at = text.find('$'); at != std::string::npos; at = text.find('$')) {
            // Of the names that fit, the longest sorts last.
            const auto fits = [&](const auto& entry) { return text.substr(at + 1).starts_with(entry.first); };
            const auto found = std::find_if(document_.defaults_.rbegin(), document_.defaults_.rend(), fits);
            if (found == document_.defaults_.rend())
                node.fail(fmt::format("{} has no <default>", excerpt(text.substr(at))));
            count(document_.tags_, 1, max_tags, "tags and uses of defaults");
            count(document_.text_bytes_, found->second.size(), max_text_bytes, "bytes, with its defaults filled in");
            filled.append(text.substr(0, at)).append(found->second);
            text.remove_prefix(at + 1 + found->first.size());
        }
        return filled.append(text);
    }

    const MitsubaNode& target_of(const MitsubaNode& reference) const {
        const auto found = document_.by_id_.find(reference.attribute("id"));
        if (found == document_.by_id_.end())
            reference.fail(fmt::format("nothing before it has the id \"{}\"", reference.attribute("id")));
        return *found->second;
    }

    void add(pugi::xml_node element, MitsubaNode& parent, int depth) {
        if (element.type() != pugi::node_element) return;
        MitsubaNode& node = document_.nodes_.emplace_back();
        node.tag = element.name();
        node.folder_ = path_.parent_path();
        node.place_ = place(element.offset_debug());
        if (depth > max_depth) node.fail(fmt::format("elements and includes are nested more than {} deep", max_depth));
        node.original_ = &node;
        for (const pugi::xml_attribute attribute : element.attributes())
            node.attributes_[attribute.name()] = with_defaults(attribute.value(), node);
        if (element.attribute("type")) node.type = node.attribute("type");
        if (element.attribute("name")) node.name = node.attribute("name");

        if (node.tag == "default") {
            document_.defaults_.try_emplace(node.attribute("name"), node.attribute("value"));
            if (document_.defaults_.size() > max_defaults)
                node.fail(fmt::format("there are more than {}", max_defaults));
        } else if (node.tag == "include") {
            FileReader(document_, find_file(node.folder_ / node.attribute("filename")), assets_)
                .read_into(parent, depth + 1);
        } else if (node.tag == "alias") {
            document_.by_id_[node.attribute("as")] = &target_of(node);
        } else if (node.tag == "ref") {
            const MitsubaNode& target = target_of(node);
            count(document_.elements_, target.size_, max_elements, "elements, with its references filled in");
            if (depth + target.height_ > max_depth)
                node.fail(fmt::format("references are nested more than {} deep", max_depth));
            std::string name = std::move(node.name);
            node = target;
            node.name = std::move(name);
            adopt(parent, node);
        } else {
            for (const pugi::xml_node child : element.children()) add(child, node, depth + 1);
            if (element.attribute("id")) document_.by_id_[node.attribute("id")] = &node;
            adopt(parent, node);
        }
    }

    static void adopt(MitsubaNode& parent, const MitsubaNode& child) {
        parent.children.push_back(&child);
        parent.size_ += child.size_;
        parent.height_ = std::max(parent.height_, child.height_ + 1);
    }

    MitsubaDocument& document_;
    fs::path path_;
    Assets& assets_;
    std::vector<ptrdiff_t> line_ends_;
};

MitsubaDocument::MitsubaDocument(const fs::path& path, Assets& assets) {
    MitsubaNode& root = nodes_.emplace_back();
    root.tag = "scene";
    root.place_ = path.string();
    FileReader(*this, path, assets).read_into(root, 0);
}

void warn_unsupported(const MitsubaNode& plugin, Assets& assets, std::string_view stand_in) {
    assets.warn(fmt::format("Mitsuba's {} \"{}\" is {}{}", plugin.tag, plugin.type,
                            stand_in.empty() ? "left out" : "taken as ", stand_in));
}

void warn_unread(const MitsubaNode& plugin, Assets& assets) {
    constexpr std::string_view harmless[] = {"filter_type", "nonlinear", "sample_visible", "sampling_weight", "accel"};
    for (const std::string& name : plugin.unread()) {
        if (std::ranges::count(harmless, name) == 0)
            assets.warn(fmt::format("\"{}\" of Mitsuba's {} \"{}\" is left out", name, plugin.tag, plugin.type));
    }
}

}  // namespace echolux
