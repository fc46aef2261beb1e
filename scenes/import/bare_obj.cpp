#include <charconv>

#include "scenes/import/model.h"

namespace echolux {
namespace {

constexpr uint32_t none = UINT32_MAX;

/// The rest of one line. Each reader takes from its front, and returns false for what it does not understand.
struct Line {
    std::string_view rest;

    bool at_end() {
        while (!rest.empty() && static_cast<unsigned char>(rest.front()) <= ' ') rest.remove_prefix(1);
        return rest.empty();
    }
    bool take(std::string_view word) {
        const bool found = rest.starts_with(word);
        if (found) rest.remove_prefix(word.size());
        return found;
    }
    template <typename Number>
    bool read(Number& value) {
        if (at_end()) return false;
        const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), value);
        rest.remove_prefix(end - rest.data());
        return error == std::errc();
    }
    bool read(Vec3& value) { return read(value.x) && read(value.y) && read(value.z) && at_end(); }
    /// OBJ counts from 1, or back from the latest if negative.
    bool read_index(size_t count, uint32_t& index) {
        int number = 0;
        if (!read(number)) return false;
        index = number < 0 ? count + number : number - 1;
        return index < count;
    }
};

class ObjReader {
public:
    explicit ObjReader(const ModelRequest& request) : request_(request) {}

    bool read(Line line) {
        if (line.take("v ")) {
            latest_vertex_.push_back(none);
            return line.read(positions_.emplace_back());
        }
        if (line.take("vn ")) {
            normals_.emplace_back();
            return !wants_normals() || line.read(normals_.back());
        }
        if (line.take("vt ")) return line.read(uvs_.emplace_back().x) && line.read(uvs_.back().y);
        if (line.take("f ")) {
            require_triangle_count(mesh_.triangles.size() + 1, request_.path);
            auto& [a, b, c] = mesh_.triangles.emplace_back();
            return read_corner(line, a) && read_corner(line, b) && read_corner(line, c) && line.at_end();
        }
        if (line.take("usemtl") || line.take("mtllib")) return !request_.own_materials;
        return line.at_end() || line.take("#") || line.take("o") || line.take("g") || line.take("s ");
    }

    std::optional<Mesh> finish() {
        const auto is_whole = [&](const auto& values) { return values.empty() || values.size() == vertices_.size(); };
        if (!is_whole(mesh_.normals) || !is_whole(mesh_.uvs)) return std::nullopt;
        return std::move(mesh_);
    }

private:
    struct Vertex {
        uint32_t uv = none, normal = none;
    };

    bool wants_normals() const { return request_.normals != ModelRequest::Normals::flat; }

    bool read_corner(Line& line, uint32_t& vertex) {
        uint32_t position = 0, uv = none, normal = none;
        if (!line.read_index(positions_.size(), position)) return false;
        if (line.take("/") && !line.rest.starts_with('/') && !line.read_index(uvs_.size(), uv)) return false;
        if (line.take("/") && !line.read_index(normals_.size(), normal)) return false;
        if (!wants_normals()) normal = none;
        vertex = latest_vertex_[position];
        if (vertex != none && vertices_[vertex].uv == uv && vertices_[vertex].normal == normal) return true;
        vertex = latest_vertex_[position] = vertices_.size();
        vertices_.push_back({uv, normal});
        mesh_.positions_m.push_back(positions_[position]);
        if (uv != none) mesh_.uvs.push_back(uvs_[uv]);
        if (normal != none) mesh_.normals.push_back(normals_[normal]);
        return true;
    }

    const ModelRequest& request_;
    std::vector<Vec3> positions_, normals_;
    std::vector<Vec2> uvs_;
    std::vector<Vertex> vertices_;
    std::vector<uint32_t> latest_vertex_;  ///< for each position
    Mesh mesh_;
};

}  // namespace

std::optional<Mesh> read_bare_obj(std::string_view text, const ModelRequest& request) {
    ObjReader reader(request);
    while (!text.empty()) {
        const std::string_view line = text.substr(0, text.find('\n'));
        if (!reader.read({line})) return std::nullopt;
        text.remove_prefix(std::min(line.size() + 1, text.size()));
    }
    return reader.finish();
}

}  // namespace echolux
