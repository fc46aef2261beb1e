// Loose things, and people.
#include "scenes/furniture/makers.h"

namespace echolux::make {
namespace {

double radius_of(const Workshop& shop) { return std::min(shop.width, shop.depth) / 2; }

/// An open pot with a wall and a floor.
void pot(Stock& of, double foot_m, double rim_m, double height_m) {
    const double wall = 0.06 * rim_m;
    of.turned({ring(0, 0), ring(foot_m, 0), ring(0.35 * foot_m + 0.65 * rim_m, height_m / 2), ring(rim_m, height_m),
               ring(rim_m - wall, height_m), ring(foot_m - wall, wall), ring(0, wall)});
}

/// A figure 1.75 m tall that faces +z. `stride` swings its arms and legs, from -1 to 1.
void figure(Workshop& shop, double stride, const Transform& placed) {
    Stock &skin = shop.stock("skin"), &trousers = shop.stock({"fabric", "black"}),
          &shoes = shop.stock({"black", "leather"});
    const double girth = shop.dice.between(0.9, 1.2);
    const auto limb = [&](Stock& of, Vec3d from, Vec3d to, double radius, double end_radius) {
        of.rod(placed.point(from), placed.point(to), radius * girth, end_radius * girth);
        of.ellipsoid(from, Vec3d{1, 1, 1} * radius * girth, placed);
    };
    Stock& forearms = shop.dice.chance(0.5) ? skin : shop.main;
    for (const double side : {-1, 1}) {
        const double swing = side * stride;
        const Vec3d hip{side * 0.085, 0.9, 0}, knee{side * 0.095, 0.5, 0.12 * swing + 0.02},
            ankle{side * 0.1, 0.07, 0.18 * swing - 0.03};
        limb(trousers, hip, knee, 0.085, 0.058);
        limb(trousers, knee, ankle, 0.058, 0.04);
        shoes.slab(Span::around(ankle.x, 0.09), {0, 0.08}, {ankle.z - 0.06, ankle.z + 0.17}, 0.035, placed);
        const Vec3d shoulder{side * 0.185 * girth, 1.41, 0}, elbow{side * 0.225 * girth, 1.12, -0.07 * swing - 0.02};
        const Vec3d wrist{side * 0.235 * girth, 0.88, -0.16 * swing + 0.04};
        limb(shop.main, shoulder, elbow, 0.05, 0.04);
        limb(forearms, elbow, wrist, 0.039, 0.027);
        skin.ellipsoid(wrist - Vec3d{0, 0.06, 0}, {0.022, 0.08, 0.04}, placed);
    }
    shop.main.turned({ring(0, 0.88), ring(0.175, 0.9), ring(0.155, 1.1), ring(0.18, 1.32), ring(0.165, 1.43),
                      ring(0.1, 1.48), ring(0, 1.5)},
                     placed * Transform::scaling({girth, 1, 0.65 * girth}));
    limb(skin, {0, 1.47, 0}, {0, 1.58, 0.01}, 0.047, 0.044);
    skin.ellipsoid({0, 1.63, 0.015}, {0.076, 0.11, 0.092}, placed);
    skin.ellipsoid({0, 1.62, 0.104}, {0.013, 0.024, 0.016}, placed);
    shop.stock("hair").ellipsoid({0, 1.66, -0.008}, {0.083, 0.09, 0.097}, placed);
}

}  // namespace

void screen(Workshop& shop) {
    Stock& body = shop.stock("black");
    const Span panel{0.16 * shop.height, shop.height};
    body.slab(Span::around(0, 0.4 * shop.width), {0, 0.012}, shop.z);
    body.slab({-0.035, 0.035}, {0, panel.middle()}, {-0.04, -0.015});
    body.slab(shop.x, panel, {-0.015, 0.015});
    shop.main.slab(shop.x.inset(0.012), panel.inset(0.012), {0, 0.016});
}

void plant(Workshop& shop) {
    const double radius = radius_of(shop), rim = 0.5 * radius, soil = std::min(0.3 * shop.height, 2.2 * rim);
    pot(shop.stock({"ceramic", "laminate", "cardboard"}), 0.7 * rim, rim, soil);
    shop.stock("black").rod({0, 0.8 * soil, 0}, {0, 0.9 * soil, 0}, 0.88 * rim);
    const int leaves = shop.dice.count(16, 28);
    const double leaf = 0.42 * radius, breadth = shop.dice.between(0.25, 0.55) * leaf;
    for (int index = 0; index < leaves; ++index) {
        constexpr double golden_angle_rad = 2.39996;
        const double rise = (index + 1.0) / leaves, reach = shop.dice.between(0.15, 0.6 - 0.3 * rise) * radius;
        const Transform around = Transform::rotation({0, golden_angle_rad * index, 0});
        const Vec3d joint{reach, std::lerp(1.3 * soil, shop.height - leaf, rise), 0};
        shop.main.rod({0, 0.85 * soil, 0}, around.point(joint), 0.014 * radius);
        shop.main.ellipsoid(joint + Vec3d{0.9 * leaf, 0, 0}, {leaf, 0.04 * leaf, breadth},
                            around * turn_about(joint, shop.dice.between({-0.6, 0, rise - 0.6}, {0.6, 0, rise + 0.3})));
    }
}

void vase(Workshop& shop) {
    const double radius = radius_of(shop), belly = shop.dice.between(0.3, 0.55) * shop.height;
    const double neck = shop.dice.between(0.3, 0.6) * radius;
    shop.main.turned({ring(0, 0), ring(0.5 * radius, 0), ring(0.88 * radius, belly / 2), ring(radius, belly),
                      ring(0.8 * radius, belly + 0.17 * shop.height), ring(neck, 0.87 * shop.height),
                      ring(1.25 * neck, shop.height), ring(0, 0.8 * shop.height)});
}

void bottle(Workshop& shop) {
    const double radius = radius_of(shop), shoulder = shop.dice.between(0.55, 0.75) * shop.height;
    shop.main.turned({ring(0, 0), ring(radius, 0), ring(radius, shoulder),
                      ring(0.35 * radius, shoulder + 0.15 * shop.height), ring(0.35 * radius, shop.height),
                      ring(0, shop.height)});
}

void vessel(Workshop& shop) {
    pot(shop.main, (shop.height < radius_of(shop) ? 0.45 : 0.8) * radius_of(shop), radius_of(shop), shop.height);
}

void books(Workshop& shop) {
    constexpr double spine_m = 1.0 / 32;  // as in the motif, so that each book has one colour
    const int each_side = std::max(1.0, shop.x.high / spine_m);
    for (int book = -each_side; book < each_side; ++book) {
        const Span tall{0, shop.dice.between(0.75, 1) * shop.height},
            deep{shop.z.low, shop.dice.between(0.6, 1) * shop.z.high};
        shop.main.slab(Span{book * spine_m, (book + 1) * spine_m}.inset(0.001), tall, deep);
    }
}

void carton(Workshop& shop) { shop.main.slab(shop.x, shop.y, shop.z); }

void pillow(Workshop& shop) { shop.main.slab(shop.x, shop.y, shop.z, 0.08); }

void bag(Workshop& shop) {
    const double top = 0.78 * shop.height, grip = 0.15 * shop.width;
    shop.main.slab(shop.x, {0, top}, shop.z, 0.05);
    Stock& strap = shop.stock("black");
    for (const double side : {-grip, grip}) strap.rod({1.5 * side, top - 0.02, 0}, {side, shop.height, 0}, 0.008);
    strap.rod({-grip, shop.height, 0}, {grip, shop.height, 0}, 0.01);
}

void drip_stand(Workshop& shop) {
    shop.main.rod({0, 0.05, 0}, {0, shop.height, 0}, 0.012);
    shop.main.rod({-0.14, shop.height - 0.03, 0}, {0.14, shop.height - 0.03, 0}, 0.007);
    for (int foot = 0; foot < 5; ++foot) {
        shop.main.rod({0, 0.08, 0}, Transform::rotation({0, two_pi * foot / 5, 0}).point(Vec3d{radius_of(shop), 0, 0}),
                      0.013);
    }
    shop.stock("white_paint").slab({0.07, 0.18}, {shop.height - 0.26, shop.height - 0.04}, {-0.02, 0.02}, 0.018);
}

void person(Workshop& shop) { figure(shop, shop.dice.between(-1, 1), {}); }

void patient(Workshop& shop) {
    figure(shop, 0, Transform::translation({0, 0, 0.875}) * Transform::rotation({-pi / 2, 0, 0}));
}

}  // namespace echolux::make
