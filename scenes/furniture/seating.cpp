// What people sit and lie on.
#include "scenes/furniture/makers.h"

namespace echolux::make {
namespace {

/// A band of that thickness along each side of a span.
std::array<Span, 2> edges(Span span, double thickness_m) {
    return {{{span.low, span.low + thickness_m}, {span.high - thickness_m, span.high}}};
}

}  // namespace

void sofa(Workshop& shop) {
    Dice& dice = shop.dice;
    const double feet = dice.between(0.04, 0.15), seat = dice.between(0.5, 0.55) * shop.height;
    const double arm = dice.between(0.1, 0.2), arm_top = dice.between(0.68, 0.8) * shop.height;
    const double soft = dice.between(0.025, 0.07), back = shop.z.low + 0.16;
    const Span inside = shop.x.inset(arm);
    shop.legs(shop.stock({"wood", "black"}), shop.x.inset(0.04), shop.z.inset(0.05), feet + 0.02, 0.05);
    shop.main.slab(shop.x.inset(0.02), {feet, seat - 0.12}, shop.z.inset(0.02), 0.02);
    shop.main.slab(shop.x.inset(0.01), {feet, 0.9 * shop.height}, {shop.z.low, back}, soft);
    for (const Span side : edges(shop.x, arm)) shop.main.slab(side, {feet, arm_top}, shop.z.inset(0.01), soft);
    const int seats = std::max(1.0, std::round(inside.length() / 0.7));
    for (int index = 0; index < seats; ++index) {
        const Span place = inside.piece(index, seats);
        shop.main.slab(place, {seat - 0.13, seat}, {back, shop.z.high}, 0.045);
        shop.main.slab(place, {seat - 0.02, shop.height}, {back + 0.01, back + 0.16}, 0.06,
                       turn_about({0, seat, back}, {-0.16, 0, 0}));
    }
    shop.support({inside.inset(0.03), {back + 0.17, back + 0.38}, seat});
}

void chair(Workshop& shop) {
    const double seat = std::min(0.45, 0.55 * shop.height), post = shop.dice.between(0.028, 0.042);
    const Span back{shop.z.low, shop.z.low + post}, slat = back.inset(0.006), between = shop.x.inset(post);
    shop.legs(shop.main, shop.x, shop.z, seat - 0.02, post);
    shop.main.slab(shop.x.inset(0.004), {seat - 0.06, seat - 0.015}, shop.z.inset(0.004));
    Stock& cover = shop.dice.chance(0.5) ? shop.stock("fabric") : shop.main;
    cover.slab(shop.x, {seat - 0.02, seat + 0.015}, {back.high, shop.z.high}, 0.015);
    for (const Span side : edges(shop.x, post)) shop.main.slab(side, {seat - 0.02, shop.height}, back);
    shop.main.slab(between, {shop.height - 0.07, shop.height}, slat);
    const Span gap{seat - 0.02, shop.height - 0.07};
    switch (shop.dice.count(0, 2)) {
        case 0:
            for (const int bar : {1, 3, 5, 7}) shop.main.slab(between.piece(bar, 9), gap, slat);
            break;
        case 1:
            for (const int rail : {2, 4}) shop.main.slab(between, gap.piece(rail, 6), slat);
            break;
        default:
            cover.slab(between, {gap.middle() - 0.06, gap.high}, back, 0.012);
    }
}

void office_chair(Workshop& shop) {
    constexpr double seat = 0.48;
    Stock& frame = shop.stock({"black", "steel"});
    for (int spoke = 0; spoke < 5; ++spoke) {
        const Vec3d tip = Transform::rotation({0, two_pi * spoke / 5, 0}).point(Vec3d{0, 0.06, shop.z.high - 0.03});
        frame.rod({0, 0.11, 0}, tip, 0.022, 0.015);
        frame.ellipsoid({tip.x, 0.028, tip.z}, {0.028, 0.028, 0.028});
    }
    frame.rod({0, 0.08, 0}, {0, seat - 0.06, 0}, 0.026);
    const double back = shop.z.low + 0.1;
    shop.main.slab(shop.x.inset(0.06), {seat - 0.08, seat}, {back, shop.z.high - 0.04}, 0.035);
    shop.main.slab(shop.x.inset(0.08), {seat + 0.07, shop.height}, {back - 0.02, back + 0.04}, 0.03,
                   turn_about({0, seat, back}, {-0.1, 0, 0}));
    frame.slab({-0.03, 0.03}, {seat - 0.08, seat + 0.2}, {back - 0.05, back});
    for (const Span side : edges(shop.x, 0.06)) {
        frame.slab(side.inset(0.005), {seat + 0.18, seat + 0.21}, {-0.14, 0.14}, 0.012);
        frame.rod({0.75 * side.middle(), seat - 0.06, 0}, {side.middle(), seat + 0.19, 0}, 0.013);
    }
}

void stool(Workshop& shop) {
    const double radius = std::min(shop.width, shop.depth) / 2;
    shop.main.rod({0, shop.height - 0.04, 0}, {0, shop.height, 0}, 0.9 * radius);
    for (int leg = 0; leg < 4; ++leg) {
        const Vec3d out = Transform::rotation({0, pi / 2 * (leg + 0.5), 0}).point(Vec3d{radius, 0, 0});
        shop.main.rod(out, out * 0.6 + Vec3d{0, shop.height - 0.03, 0}, 0.014, 0.02);
    }
}

void bed(Workshop& shop) {
    Stock& frame = shop.stock({"wood", "varnish", "fabric", "white_paint"});
    const double feet = shop.dice.between(0.05, 0.18), top = std::min(shop.dice.between(0.46, 0.58), 0.7 * shop.height);
    const double head = shop.z.low + 0.07, fold = head + 0.55;
    shop.legs(frame, shop.x.inset(0.03), shop.z.inset(0.03), feet + 0.01, 0.06);
    frame.slab(shop.x.inset(0.015), {feet, top - 0.18}, shop.z.inset(0.015), 0.01);
    frame.slab(shop.x, {feet, shop.height}, {shop.z.low, head}, 0.02);
    Stock& sheet = shop.stock("linen");
    sheet.slab(shop.x.inset(0.04), {top - 0.2, top}, {head, shop.z.high - 0.04}, 0.05);
    shop.main.slab(shop.x.inset(0.005), {top - 0.24, top + 0.04}, {fold, shop.z.high}, 0.07);
    sheet.slab(shop.x, {top - 0.2, top + 0.055}, {fold - 0.02, fold + 0.25}, 0.06);
    shop.support({shop.x.inset(0.08), {head + 0.01, fold - 0.03}, top});
}

void hospital_bed(Workshop& shop) {
    Stock &steel = shop.stock("steel"), &board = shop.stock("laminate");
    const double top = 0.65 * shop.height;
    shop.legs(steel, shop.x.inset(0.1), shop.z.inset(0.2), top - 0.2, 0.05);
    steel.slab(shop.x.inset(0.12), {0.12, 0.17}, shop.z.inset(0.22));
    board.slab(shop.x.inset(0.03), {top - 0.22, top - 0.14}, shop.z.inset(0.03));
    shop.main.slab(shop.x.inset(0.05), {top - 0.14, top}, shop.z.inset(0.05), 0.04);
    const auto [head, foot] = edges(shop.z, 0.045);
    board.slab(shop.x.inset(0.03), {top - 0.25, shop.height}, head, 0.02);
    board.slab(shop.x.inset(0.03), {top - 0.25, top + 0.2}, foot, 0.02);
    for (const Span side : edges(shop.x, 0.03)) {
        const double at = side.middle(), from = shop.z.low + 0.3, to = 0.25;
        for (const double level : {top + 0.08, top + 0.2}) steel.rod({at, level, from}, {at, level, to}, 0.013);
        for (const double post : {from, to}) steel.rod({at, top - 0.2, post}, {at, top + 0.21, post}, 0.013);
    }
    shop.support({shop.x.inset(0.1), shop.z.inset(0.09), top});
}

}  // namespace echolux::make
