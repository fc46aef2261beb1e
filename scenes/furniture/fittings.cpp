// What is fixed to a room, and its lamps.
#include "scenes/furniture/makers.h"

namespace echolux::make {
namespace {

/// Bars of that breadth inside the edge of the piece's front.
void frame(Workshop& shop, Stock& of, double breadth_m, Span deep, bool has_bottom) {
    const Span inside = shop.x.inset(breadth_m);
    of.slab({shop.x.low, inside.low}, shop.y, deep);
    of.slab({inside.high, shop.x.high}, shop.y, deep);
    of.slab(inside, {shop.height - breadth_m, shop.height}, deep);
    if (has_bottom) of.slab(inside, {0, breadth_m}, deep);
}

/// The radiance at which a ceiling lamp of that area lights a small room well.
double lamp_radiance(double area_m2) { return 12 / area_m2; }

}  // namespace

void door(Workshop& shop) {
    constexpr double casing = 0.06, half_leaf = 0.02;
    const Span leaf = shop.x.inset(casing), tall{0, shop.height - casing};
    frame(shop, shop.dice.chance(0.5) ? shop.stock("white_paint") : shop.main, casing, shop.z, false);
    shop.main.slab(leaf, tall, {-half_leaf, half_leaf});
    const int rows = shop.dice.count(0, 3), columns = shop.dice.count(1, 2);
    for (int panel = 0; panel < rows * columns; ++panel) {
        shop.main.slab(leaf.inset(0.07).piece(panel % columns, columns).inset(0.04),
                       tall.inset(0.08).piece(panel / columns, rows).inset(0.05), {-0.03, 0.03}, 0.008);
    }
    Stock& handle = shop.stock("steel");
    const Vec3d spindle{leaf.high - 0.06, shop.height / 2, 0.065};
    handle.rod({spindle.x, spindle.y, 0}, spindle, 0.012);
    handle.rod(spindle + Vec3d{0.012, 0, 0}, spindle - Vec3d{0.12, 0, 0}, 0.009);
}

void window(Workshop& shop) {
    frame(shop, shop.main, 0.055, shop.z, true);
    const int lights = std::ceil(shop.width / shop.dice.between(0.55, 0.9));
    for (int bar = 1; bar < lights; ++bar) {
        shop.main.slab(Span::around(shop.x.piece(bar, lights).low, 0.045), shop.y.inset(0.05), {-0.025, 0.025});
    }
    if (shop.dice.chance(0.5))
        shop.main.slab(shop.x.inset(0.05), Span::around(0.68 * shop.height, 0.035), {-0.02, 0.02});
    shop.stock("pane").sheet(shop.x.inset(0.05), shop.y.inset(0.05));
}

void curtain(Workshop& shop) {
    const int folds = std::max(2.0, shop.width / 0.075);
    for (int fold = 0; fold < folds; ++fold) {
        const Span deep = Span::around((fold % 2 == 0 ? 0.2 : -0.2) * shop.depth, 0.6 * shop.depth);
        shop.main.slab(shop.x.piece(fold, folds).inset(-0.012), shop.y, deep, 0.03);
    }
}

void blinds(Workshop& shop) {
    const double tilt_rad = shop.dice.between(0.5, 1.2), rail = shop.height - 0.035;
    shop.main.slab(shop.x, {rail, shop.height}, shop.z);
    for (int slat = 0; slat < (rail - 0.02) / 0.04; ++slat) {
        const double level = 0.02 + 0.04 * slat;
        shop.main.slab(shop.x, Span::around(level, 0.002), shop.z, 0, turn_about({0, level, 0}, {tilt_rad, 0, 0}));
    }
}

void radiator(Workshop& shop) {
    const int ribs = std::max(2.0, shop.width / 0.06);
    for (int rib = 0; rib < ribs; ++rib) shop.main.slab(shop.x.piece(rib, ribs).inset(0.01), shop.y, shop.z);
    for (const double level : {0.05, shop.height - 0.05})
        shop.main.rod({shop.x.low, level, 0}, {shop.x.high, level, 0}, 0.02);
}

void framed(Workshop& shop) {
    const double breadth = shop.dice.between(0.015, 0.045);
    frame(shop, shop.stock({"wood", "black", "white_paint"}), breadth, shop.z, true);
    shop.main.slab(shop.x.inset(breadth), shop.y.inset(breadth), {shop.z.low, 0});
}

void rug(Workshop& shop) {
    shop.main.slab(shop.x, shop.y, shop.z);
    shop.support({shop.x, shop.z, shop.height});
}

void standing_lamp(Workshop& shop) {
    const double radius = std::min(shop.width, shop.depth) / 2, shade = shop.height - 1.3 * radius;
    const double belly = shop.height < 0.8 ? shop.dice.between(0.1, 0.55) * radius : 0.012;
    shop.main.turned({ring(0, 0), ring(0.6 * radius, 0), ring(0.6 * radius, 0.02), ring(0.012, 0.03),
                      ring(belly, 0.4 * shade), ring(0.01, shade + 0.03)});
    const double top_radius = shop.dice.between(0.55, 1) * radius;
    Stock& cloth = shop.dice.chance(0.6) ? shop.glowing(1.5) : shop.stock("linen");
    cloth.turned({ring(radius, shade), ring(top_radius, shop.height)});
}

void ceiling_lamp(Workshop& shop) {
    shop.main.slab(shop.x, {0.002, shop.height}, shop.z);
    shop.glowing(lamp_radiance(shop.width * shop.depth))
        .sheet(shop.x.inset(0.02), shop.z.inset(0.02), Transform::rotation({pi / 2, 0, 0}));
}

void pendant_lamp(Workshop& shop) {
    const double radius = std::min(shop.width, shop.depth) / 2, rim = 0.5 * radius, crown = rim + 0.6 * radius;
    shop.main.turned({ring(radius, rim), ring(0.85 * radius, rim + 0.3 * radius),
                      ring(0.5 * radius, crown - 0.07 * radius), ring(0.008, crown), ring(0.008, shop.height - 0.02),
                      ring(0.05, shop.height - 0.02), ring(0.05, shop.height)});
    shop.glowing(lamp_radiance(2 * square(radius))).ellipsoid({0, rim, 0}, {rim, rim, rim});
}

}  // namespace echolux::make
