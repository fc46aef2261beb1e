#include "scenes/import/ply.h"

#include <charconv>
#include <cstring>
#include <sstream>

#include "core/error.h"
#include "core/input_file.h"
#include "core/text.h"
#include "scenes/import/model.h"

namespace echolux {
namespace {

constexpr size_t max_header_bytes = 1 << 20;
constexpr std::string_view blanks = " \t\r\n";

template <typename T>
double number_at(const char* bytes) {
    T number;
    std::memcpy(&number, bytes, sizeof number);
    return number;
}

struct NumberType {
    std::string_view name, other_name;
    size_t bytes;
    double (*at)(const char*);
};
constexpr NumberType number_types[] = {
    {"char", "int8", 1, number_at<int8_t>},    {"uchar", "uint8", 1, number_at<uint8_t>},
    {"short", "int16", 2, number_at<int16_t>}, {"ushort", "uint16", 2, number_at<uint16_t>},
    {"int", "int32", 4, number_at<int32_t>},   {"uint", "uint32", 4, number_at<uint32_t>},
    {"float", "float32", 4, number_at<float>}, {"double", "float64", 8, number_at<double>}};

struct Property {
    std::string name;
    const NumberType* type;
    const NumberType* count_type;  ///< null unless it is a list
    std::vector<double> values;    ///< in the row that was read last
};

struct Element {
    std::string name;
    size_t rows = 0;
    std::vector<Property> properties;

    /// Where each row's values appear for the property with one of these names, or null.
    const std::vector<double>* find(std::initializer_list<std::string_view> names, bool is_list = false) const {
        const auto found = std::ranges::find_first_of(properties, names, {}, &Property::name);
        return found != properties.end() && (found->count_type != nullptr) == is_list ? &found->values : nullptr;
    }
};

class PlyReader {
public:
    explicit PlyReader(const std::filesystem::path& path) : path_(path), bytes_(read_bytes(path, max_model_bytes)) {}

    PlyModel read() && {
        for (Element& element : read_header()) {
            if (element.name == "face") require_triangle_count(element.rows, path_);
            if (element.rows > rest_.size())
                fail(fmt::format("it ends before its {} rows of {}", element.rows, element.name));
            if (element.name == "vertex") {
                read_vertices(element);
            } else if (element.name == "face" || element.name == "tristrips") {
                read_faces(element);
            } else {
                for (size_t row = 0; row < element.rows && !element.properties.empty(); ++row) read_row(element);
            }
        }
        if (rest_.find_first_not_of(blanks) != std::string_view::npos) fail("it holds more than its header declares");
        return std::move(model_);
    }

private:
    [[noreturn]] void fail(std::string_view cause) const {
        reject("{}: is damaged or cut short: {}", path_.string(), cause);
    }

    const NumberType* type_named(const std::string& name) const {
        for (const NumberType& type : number_types) {
            if (type.name == name || type.other_name == name) return &type;
        }
        fail("its header has an unknown type of number");
    }

    std::istringstream next_header_line() {
        const size_t end = rest_.find('\n');
        if (end == std::string_view::npos || bytes_.size() - rest_.size() + end > max_header_bytes)
            fail("its header has no end");
        std::istringstream words(std::string(rest_.substr(0, end)));
        rest_.remove_prefix(end + 1);
        return words;
    }

    std::vector<Element> read_header() {
        if (lower_case(rest_.substr(0, 8)).find("ply") == std::string::npos)
            reject("{}: is not a PLY file", path_.string());
        next_header_line();
        std::vector<Element> elements;
        std::string format;
        for (std::string word; word != "end_header";) {
            std::istringstream line = next_header_line();
            const auto next = [&] {
                std::string text;
                line >> text;
                return text;
            };
            word = next();
            if (word == "format") {
                format = next();
            } else if (word == "element") {
                if (Element& element = elements.emplace_back(); !(line >> element.name >> element.rows))
                    fail("an element has no count");
            } else if (word == "property" && !elements.empty()) {
                const std::string first = next();
                const NumberType* count_type = first == "list" ? type_named(next()) : nullptr;
                const NumberType* type = type_named(first == "list" ? next() : first);
                elements.back().properties.push_back({lower_case(next()), type, count_type});
            } else if (word == "comment" && next() == "TextureFile") {
                std::getline(line >> std::ws, model_.texture, '\r');
            }
        }
        is_text_ = format == "ascii";
        is_big_endian_ = format == "binary_big_endian";
        if (!is_text_ && !is_big_endian_ && format != "binary_little_endian") fail("its header names no known format");
        return elements;
    }

    double read_number(const NumberType& type) {
        if (is_text_) {
            rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n+"), rest_.size()));
            double number = 0;
            const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
            if (error != std::errc()) fail("a number is missing");
            rest_.remove_prefix(end - rest_.data());
            return number;
        }
        if (rest_.size() < type.bytes) fail("a number is missing");
        const char* bytes = rest_.data();
        rest_.remove_prefix(type.bytes);
        if (!is_big_endian_) return type.at(bytes);
        char turned[sizeof(double)];
        std::reverse_copy(bytes, bytes + type.bytes, turned);
        return type.at(turned);
    }

    void read_row(Element& element) {
        for (auto& [name, type, count_type, values] : element.properties) {
            const double count = count_type == nullptr ? 1 : read_number(*count_type);
            if (!(count >= 0 && count <= rest_.size())) fail("a list is longer than the file");
            values.clear();
            for (auto left = static_cast<size_t>(count); left > 0; --left) values.push_back(read_number(*type));
        }
    }

    void read_vertices(Element& element) {
        const auto *x = element.find({"x"}), *y = element.find({"y"}), *z = element.find({"z"});
        const auto *nx = element.find({"nx"}), *ny = element.find({"ny"}), *nz = element.find({"nz"});
        const auto* u = element.find({"u", "s", "tx", "texture_u", "texture_s"});
        const auto* v = element.find({"v", "t", "ty", "texture_v", "texture_t"});
        Mesh& mesh = model_.mesh;
        if (!x || !y || !z || !mesh.positions_m.empty()) fail("it needs one list of vertices, with x, y and z");
        model_.has_vertex_colours = element.find({"red", "r", "diffuse_red"}) != nullptr;
        const auto value = [](const std::vector<double>* values) { return static_cast<float>(values->front()); };
        for (size_t row = 0; row < element.rows; ++row) {
            read_row(element);
            mesh.positions_m.push_back({value(x), value(y), value(z)});
            if (nx && ny && nz) mesh.normals.push_back({value(nx), value(ny), value(nz)});
            if (u && v) mesh.uvs.push_back({value(u), value(v)});
        }
        vertex_count_ = element.rows;
    }

    uint32_t vertex_at(double index) const {
        if (!(index >= 0 && index < vertex_count_)) fail("a face names a vertex that does not come before it");
        return static_cast<uint32_t>(index);
    }

    /// A copy, for a face that has a uv of its own at each corner.
    uint32_t vertex_with_uv(uint32_t vertex, double u, double v) {
        Mesh& mesh = model_.mesh;
        mesh.uvs.resize(mesh.positions_m.size());
        mesh.uvs.push_back({static_cast<float>(u), static_cast<float>(v)});
        mesh.positions_m.push_back(mesh.positions_m[vertex]);
        if (!mesh.normals.empty()) mesh.normals.push_back(mesh.normals[vertex]);
        return mesh.uvs.size() - 1;
    }

    /// Each vertex makes a triangle with the two before it, every other one turned over. -1 starts a new strip.
    void add_strips(const std::vector<double>& indices) {
        for (size_t at = 0, run = 0; at < indices.size(); ++at) {
            run = indices[at] == -1 ? 0 : run + 1;
            if (run < 3) continue;
            model_.mesh.triangles.push_back(
                {vertex_at(indices[at - 1 - run % 2]), vertex_at(indices[at - 2 + run % 2]), vertex_at(indices[at])});
        }
    }

    void read_faces(Element& element) {
        const std::vector<double>* indices = element.find({"vertex_indices", "vertex_index"}, true);
        const std::vector<double>* uvs = element.find({"texcoord"}, true);
        if (indices == nullptr && element.rows > 0) fail("its faces have no vertex_indices");
        std::vector<uint32_t> corners;
        for (size_t row = 0; row < element.rows; ++row) {
            read_row(element);
            if (element.name == "tristrips") {
                add_strips(*indices);
            } else {
                if (indices->size() > max_face_corners)
                    reject("{}: a face is limited to {} corners", path_.string(), max_face_corners);
                const bool has_uvs = uvs != nullptr && uvs->size() == 2 * indices->size();
                corners.clear();
                for (size_t at = 0; at < indices->size(); ++at) {
                    const uint32_t vertex = vertex_at((*indices)[at]);
                    corners.push_back(has_uvs ? vertex_with_uv(vertex, (*uvs)[2 * at], (*uvs)[2 * at + 1]) : vertex);
                }
                model_.mesh.add_polygon(corners);
            }
            require_triangle_count(model_.mesh.triangles.size(), path_);
        }
    }

    static constexpr size_t max_face_corners = 1000;

    std::filesystem::path path_;
    std::string bytes_;
    std::string_view rest_ = bytes_;
    bool is_text_ = false, is_big_endian_ = false;
    size_t vertex_count_ = 0;
    PlyModel model_;
};

}  // namespace

PlyModel read_ply(const std::filesystem::path& path) { return PlyReader(path).read(); }

}  // namespace echolux
