#include "scenes/shapes.h"

#include "core/constants.h"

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

/// The directions of the texture on each face of a box; their cross product points out.
constexpr Vec3 x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1};
constexpr std::pair<Vec3, Vec3> box_faces[] = {{x, y}, {-x, y}, {z, y}, {-z, y}, {x, z}, {x, -z}};

/// Joins the last `rows` times `columns` positions, which run to the right and then up as seen from the front.
void join_grid(Mesh& mesh, uint32_t rows, uint32_t columns) {
    const uint32_t first = mesh.positions_m.size() - rows * columns;
    for (uint32_t row = 0; row + 1 < rows; ++row) {
        for (uint32_t column = 0; column + 1 < columns; ++column) {
            const uint32_t corner = first + row * columns + column;
            mesh.triangles.push_back({corner, corner + 1, corner + columns + 1});
            mesh.triangles.push_back({corner, corner + columns + 1, corner + columns});
        }
    }
}

/// Where a face is cut along one axis: two strips for its half of each rounded edge, and the flat between them.
std::vector<float> face_cuts(float half_m, float round_m) {
    if (round_m == 0) return {-half_m, half_m};
    const float flat_m = half_m - round_m, bend_m = flat_m + round_m * std::tan(pi_f / 8);
    return {-half_m, -bend_m, -flat_m, flat_m, bend_m, half_m};
}

}  // namespace

void Mesh::append(const Mesh& other, const Transform& this_from_other) {
    const auto first = static_cast<uint32_t>(positions_m.size());
    for (const Vec3 position : other.positions_m) positions_m.push_back(this_from_other.point(position));
    for (const Vec3 normal : other.normals) normals.push_back(this_from_other.normal(normal));
    uvs.insert(uvs.end(), other.uvs.begin(), other.uvs.end());
    const bool mirrors = this_from_other.determinant() < 0;
    for (const auto& [a, b, c] : other.triangles) {
        triangles.push_back({first + a, first + (mirrors ? c : b), first + (mirrors ? b : c)});
    }
}

void Mesh::add_polygon(std::vector<uint32_t>& corners) {
    if (corners.size() < 3) return;
    const auto at = [&](size_t corner) { return positions_m[corners[corner % corners.size()]].as<double>(); };
    Vec3d front;
    for (size_t corner = 2; corner < corners.size(); ++corner)
        front += cross(at(corner - 1) - at(0), at(corner) - at(0));
    const auto turns_left = [&](Vec3d a, Vec3d b, Vec3d c) { return dot(cross(b - a, c - a), front) > 0; };
    // An ear is a convex corner whose triangle holds no other corner.
    const auto is_ear = [&](size_t before) {
        const Vec3d a = at(before), b = at(before + 1), c = at(before + 2);
        bool is_clear = turns_left(a, b, c);
        for (size_t other = before + 3; is_clear && other < before + corners.size(); ++other) {
            const Vec3d p = at(other);
            is_clear = p == a || p == c || turns_left(b, a, p) || turns_left(c, b, p) || turns_left(a, c, p);
        }
        return is_clear;
    };
    // One that crosses itself may have no ear. After a whole round without one, the rest becomes a fan.
    for (size_t before = 0, misses = 0; corners.size() >= 3; before %= corners.size()) {
        if (corners.size() > 3 && misses < corners.size() && !is_ear(before)) {
            ++before, ++misses;
            continue;
        }
        if (misses < corners.size()) misses = 0;
        const size_t tip = (before + 1) % corners.size();
        triangles.push_back({corners[before], corners[tip], corners[(tip + 1) % corners.size()]});
        corners.erase(corners.begin() + tip);
    }
}

bool Mesh::repair() {
    if (!std::ranges::all_of(positions_m, [](Vec3 position) { return length(position) < 1e9F; })) return false;
    std::erase_if(triangles, [&](const auto& corners) {
        const Vec3 start = positions_m[corners[0]];
        const Vec3d one = (positions_m[corners[1]] - start).template as<double>();
        return length_squared(cross(one, (positions_m[corners[2]] - start).template as<double>())) == 0;
    });
    if (normals.empty()) return true;
    const auto is_usable = [&](uint32_t corner) { return std::isnormal(length_squared(normals[corner])); };
    if (!std::ranges::all_of(triangles, [&](const auto& corners) { return std::ranges::all_of(corners, is_usable); })) {
        normals = {};
    }
    for (uint32_t corner = 0; corner < normals.size(); ++corner) {
        normals[corner] = is_usable(corner) ? normalized(normals[corner]) : y;
    }
    return true;
}

void Extent::include(Vec3d point) {
    low = {std::min(low.x, point.x), std::min(low.y, point.y), std::min(low.z, point.z)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y), std::max(high.z, point.z)};
}

Mesh quad_mesh(const std::array<Vec3, 4>& corners_m) {
    Mesh mesh;
    add_quad(mesh, corners_m);
    return mesh;
}

Mesh box_mesh(Vec3 center_m, Vec3 size_m) {
    Mesh mesh;
    for (const auto& [right, up] : box_faces) {
        const Vec3 out = cross(right, up);
        const auto at = [&](Vec3 corner) { return center_m + (out + corner) * size_m / 2; };
        add_quad(mesh, {at(-right - up), at(right - up), at(right + up), at(up - right)});
    }
    return mesh;
}

Mesh slab_mesh(Vec3 center_m, Vec3 size_m, float round_m) {
    const Vec3 half = size_m / 2;
    round_m = std::min({round_m, 0.98F * half.x, 0.98F * half.y, 0.98F * half.z});
    const auto to_core = [&](float value, float half_m) {
        return std::clamp(value, round_m - half_m, half_m - round_m);
    };
    Mesh mesh;
    for (const auto& [right, up] : box_faces) {
        const Vec3 out = cross(right, up);
        const std::vector<float> columns = face_cuts(std::abs(dot(half, right)), round_m);
        const std::vector<float> rows = face_cuts(std::abs(dot(half, up)), round_m);
        for (const float row : rows) {
            for (const float column : columns) {
                const Vec3 sharp = out * half + right * column + up * row;
                const Vec3 core{to_core(sharp.x, half.x), to_core(sharp.y, half.y), to_core(sharp.z, half.z)};
                const Vec3 normal = round_m > 0 ? normalized(sharp - core) : out;
                mesh.positions_m.push_back(center_m + core + normal * round_m);
                mesh.normals.push_back(normal);
                mesh.uvs.push_back({dot(center_m + sharp, right), dot(center_m + sharp, up)});
            }
        }
        join_grid(mesh, rows.size(), columns.size());
    }
    return mesh;
}

Mesh pierced_slab_mesh(Vec3 center_m, Vec3 size_m, std::span<const Opening> openings) {
    Mesh mesh;
    const auto add = [&](float left_m, float right_m, float bottom_m, float top_m) {
        constexpr float sliver_m = 1e-5F;
        if (right_m - left_m < sliver_m || top_m - bottom_m < sliver_m) return;
        const Vec3 offset_m = Vec3{left_m + right_m - size_m.x, bottom_m + top_m - size_m.y, 0} / 2;
        mesh.append(slab_mesh(center_m + offset_m, {right_m - left_m, top_m - bottom_m, size_m.z}));
    };
    float done_m = 0;
    for (const auto& [left_m, bottom_m, width_m, height_m] : openings) {
        add(done_m, left_m, 0, size_m.y);
        done_m = left_m + width_m;
        add(left_m, done_m, 0, bottom_m);
        add(left_m, done_m, bottom_m + height_m, size_m.y);
    }
    add(done_m, size_m.x, 0, size_m.y);
    return mesh;
}

Mesh turned_mesh(std::span<const Vec2> outline_m, int sides) {
    const auto step = [&](size_t from) {
        return Vec3{outline_m[from + 1].x - outline_m[from].x, outline_m[from + 1].y - outline_m[from].y, 0};
    };
    const float widest_m = std::ranges::max(outline_m, {}, &Vec2::x).x;
    Mesh mesh;
    float run_m = 0;
    const auto add_ring = [&](Vec2 at, Vec3 along, Vec3 neighbour) {
        constexpr float gentle_cosine = 0.7F;
        if (dot(along, neighbour) > gentle_cosine) along = normalized(along + neighbour);
        for (int side = 0; side <= sides; ++side) {
            const float angle_rad = 2 * pi_f * (side % sides) / sides;
            const Vec3 out{std::sin(angle_rad), 0, std::cos(angle_rad)};
            mesh.positions_m.push_back(out * at.x + y * at.y);
            mesh.normals.push_back(out * along.y - y * along.x);
            mesh.uvs.push_back({2 * pi_f * widest_m * side / sides, run_m});
        }
    };
    for (size_t band = 0; band + 1 < outline_m.size(); ++band) {
        const Vec3 along = normalized(step(band));
        add_ring(outline_m[band], along, band > 0 ? normalized(step(band - 1)) : along);
        run_m += length(step(band));
        add_ring(outline_m[band + 1], along, band + 2 < outline_m.size() ? normalized(step(band + 1)) : along);
        join_grid(mesh, 2, sides + 1);
    }
    mesh.repair();  // a ring on the axis leaves triangles with no area
    return mesh;
}

Transform y_axis_along(Vec3d direction) {
    const Vec3d along = normalized(direction);
    const Vec3d across = normalized(cross(along, (std::abs(along.z) < 0.9 ? z : x).as<double>()));
    return {across, along, cross(across, along)};
}

}  // namespace echolux
