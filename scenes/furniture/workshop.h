#pragma once

#include <deque>

#include "scenes/furniture/catalogue.h"

namespace echolux {

/// Where one piece is put together from slabs, rods and turned parts. Lengths are in metres, in the piece's frame.
class Workshop {
public:
    /// One material, and all that has been made of it.
    struct Stock {
        Material material;
        Mesh mesh;

        void slab(Span across, Span up, Span deep, double round_m = 0, const Transform& placed = {});
        /// One face in the plane z = 0, facing +z.
        void sheet(Span across, Span up, const Transform& placed = {});
        void turned(std::initializer_list<Vec2> outline_m, const Transform& placed = {});
        /// Flat at both ends, and tapering to `end_radius_m` if that is given.
        void rod(Vec3d from_m, Vec3d to_m, double radius_m, double end_radius_m = 0);
        void ellipsoid(Vec3d center_m, Vec3d radii_m, const Transform& placed = {});
    };

    Workshop(const FurnitureKind& kind, Vec3d size_m, int style, const std::optional<Material>& main_material);

    Stock& stock(std::string_view finish);
    Stock& stock(std::initializer_list<std::string_view> finishes) { return stock(dice.pick(finishes)); }
    /// A white material that glows warmly in the colour image.
    Stock& glowing(double radiance);
    /// One at each corner of an area, from the floor up.
    void legs(Stock& of, Span across, Span deep, double top_m, double thickness_m);
    void support(const Support& area) { supports_.push_back(area); }

    /// Scales what was made to stand on the floor at its full height, and to keep within its width and depth.
    Piece finish();

private:
    std::deque<Stock> stocks_;
    std::vector<Support> supports_;

public:
    Dice dice;
    const double width, height, depth;
    const Span x, y, z;
    Stock& main;
};

/// A point of a turned outline.
inline Vec2 ring(double radius_m, double height_m) {
    return {static_cast<float>(radius_m), static_cast<float>(height_m)};
}

/// A turn about a line through `pivot_m`.
Transform turn_about(Vec3d pivot_m, Vec3d rotation_rad);

}  // namespace echolux
