#include "scenes/furniture/workshop.h"

#include "scenes/furniture/finishes.h"

namespace echolux {
namespace {

int sides_for(double radius_m) { return radius_m < 0.03 ? 8 : radius_m < 0.15 ? 16 : 32; }

}  // namespace

void Workshop::Stock::slab(Span across, Span up, Span deep, double round_m, const Transform& placed) {
    const Vec3d center_m{across.middle(), up.middle(), deep.middle()};
    const Vec3d size_m{std::abs(across.length()), std::abs(up.length()), std::abs(deep.length())};
    mesh.append(slab_mesh(center_m.as<float>(), size_m.as<float>(), round_m), placed);
}

void Workshop::Stock::sheet(Span across, Span up, const Transform& placed) {
    const auto at = [](double right_m, double up_m) { return Vec3d{right_m, up_m, 0}.as<float>(); };
    Mesh face =
        quad_mesh({at(across.low, up.low), at(across.high, up.low), at(across.high, up.high), at(across.low, up.high)});
    face.normals.assign(face.positions_m.size(), {0, 0, 1});
    mesh.append(face, placed);
}

void Workshop::Stock::turned(std::initializer_list<Vec2> outline_m, const Transform& placed) {
    mesh.append(turned_mesh(outline_m, sides_for(std::ranges::max(outline_m, {}, &Vec2::x).x)), placed);
}

void Workshop::Stock::rod(Vec3d from_m, Vec3d to_m, double radius_m, double end_radius_m) {
    const double length_m = length(to_m - from_m);
    turned(
        {ring(0, 0), ring(radius_m, 0), ring(end_radius_m > 0 ? end_radius_m : radius_m, length_m), ring(0, length_m)},
        Transform::translation(from_m) * y_axis_along(to_m - from_m));
}

void Workshop::Stock::ellipsoid(Vec3d center_m, Vec3d radii_m, const Transform& placed) {
    constexpr int bands = 8;
    const double radius_m = max_magnitude(radii_m);
    std::array<Vec2, bands + 1> outline_m;
    for (int band = 0; band <= bands; ++band) {
        outline_m[band] =
            ring(band == bands ? 0 : radius_m * std::sin(pi * band / bands), -radius_m * std::cos(pi * band / bands));
    }
    mesh.append(turned_mesh(outline_m, 12),
                placed * Transform::translation(center_m) * Transform::scaling(radii_m / radius_m));
}

Workshop::Workshop(const FurnitureKind& kind, Vec3d size_m, int style, const std::optional<Material>& main_material)
    : dice(RandomKey(style)),
      width(size_m.x),
      height(size_m.y),
      depth(size_m.z),
      x(Span::around(0, width)),
      y{0, height},
      z(Span::around(0, depth)),
      main(stock(kind.main_finishes)) {
    if (main_material) main.material = *main_material;
}

Workshop::Stock& Workshop::stock(std::string_view finish) {
    return stocks_.emplace_back(Stock{row_named(finishes(), finish).draw(dice.key())});
}

Workshop::Stock& Workshop::glowing(double radiance) {
    Stock& white = stock("white_paint");
    const double warmth = dice.between(0.05, 0.25);
    white.material.emission = (Vec3d{1, 1 - warmth / 2, 1 - warmth} * radiance).as<float>();
    return white;
}

void Workshop::legs(Stock& of, Span across, Span deep, double top_m, double thickness_m) {
    const bool round = dice.chance(0.5);
    across = across.inset(thickness_m / 2);
    deep = deep.inset(thickness_m / 2);
    for (const double at_x : {across.low, across.high}) {
        for (const double at_z : {deep.low, deep.high}) {
            if (round) {
                of.rod({at_x, 0, at_z}, {at_x, top_m, at_z}, thickness_m / 3, thickness_m / 2);
            } else {
                of.slab(Span::around(at_x, thickness_m), {0, top_m}, Span::around(at_z, thickness_m));
            }
        }
    }
}

Piece Workshop::finish() {
    Extent made;
    for (const Stock& each : stocks_) {
        for (const Vec3 position : each.mesh.positions_m) made.include(position.as<double>());
    }
    const Vec3d scale{std::min(1.0, x.high / std::max(-made.low.x, made.high.x)), height / made.size().y,
                      std::min(1.0, z.high / std::max(-made.low.z, made.high.z))};
    const Transform fitted = Transform::scaling(scale) * Transform::translation({0, -made.low.y, 0});
    Piece piece;
    for (const Stock& each : stocks_) {
        Mesh mesh;
        mesh.append(each.mesh, fitted);
        mesh.repair();
        if (!mesh.triangles.empty())
            piece.parts.push_back({std::make_shared<const Mesh>(std::move(mesh)), each.material});
    }
    for (const auto& [across, deep, level_m, headroom_m] : supports_) {
        const Vec3d low = fitted.point(Vec3d{across.low, level_m, deep.low}),
                    high = fitted.point(Vec3d{across.high, 0, deep.high});
        piece.supports.push_back({{low.x, high.x}, {low.z, high.z}, low.y, headroom_m * scale.y});
    }
    return piece;
}

Transform turn_about(Vec3d pivot_m, Vec3d rotation_rad) {
    return Transform::translation(pivot_m) * Transform::rotation(rotation_rad) * Transform::translation(-pivot_m);
}

}  // namespace echolux
