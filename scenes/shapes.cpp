#include "scenes/shapes.h"

namespace echolux {
namespace {

void add_quad(Mesh& mesh, const std::array<Vec3, 4>& corners_m) {
    const auto& [a, b, c, d] = corners_m;
    const auto first = static_cast<uint32_t>(mesh.positions_m.size());
    const uint32_t turn = dot(cross(b - a, c - a), cross(c - a, d - a)) < 0 ? 1 : 0;  // a dart has one inner diagonal
    const auto corner = [&](uint32_t index) { return first + (index + turn) % 4; };
    mesh.positions_m.insert(mesh.positions_m.end(), corners_m.begin(), corners_m.end());
    mesh.uvs.insert(mesh.uvs.end(), {{0, 0}, {1, 0}, {1, 1}, {0, 1}});
    mesh.triangles.push_back({corner(0), corner(1), corner(2)});
    mesh.triangles.push_back({corner(0), corner(2), corner(3)});
}

}  // namespace

Mesh quad_mesh(const std::array<Vec3, 4>& corners_m) {
    Mesh mesh;
    add_quad(mesh, corners_m);
    return mesh;
}

Mesh box_mesh(Vec3 center_m, Vec3 size_m) {
    constexpr Vec3 x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1};
    Mesh mesh;
    for (const auto& [right, up] : {std::pair{x, y}, {-x, y}, {z, y}, {-z, y}, {x, z}, {x, -z}}) {
        const Vec3 out = cross(right, up);
        const auto at = [&](Vec3 corner) { return center_m + (out + corner) * size_m / 2; };
        add_quad(mesh, {at(-right - up), at(right - up), at(right + up), at(up - right)});
    }
    return mesh;
}

}  // namespace echolux
