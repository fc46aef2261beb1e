// Tables, cupboards and shelves: what other things stand on and in.
#include "scenes/furniture/makers.h"

namespace echolux::make {
namespace {

constexpr double handle_m = 0.025, front_m = 0.018;

/// A closed body whose front is a grid of doors or drawers, each with a handle.
void carcass(Workshop& shop, Span across, Span up, int columns, int rows) {
    Stock& handles = shop.stock({"steel", "black"});
    const double face = shop.z.high - handle_m;
    shop.main.slab(across, up, {shop.z.low, face - front_m});
    for (int column = 0; column < columns; ++column) {
        for (int row = 0; row < rows; ++row) {
            const Span wide = across.piece(column, columns).inset(0.005), tall = up.piece(row, rows).inset(0.005);
            shop.main.slab(wide, tall, {face - front_m, face});
            const bool is_drawer = wide.length() > 1.3 * tall.length();
            const double at = is_drawer ? wide.middle() : column % 2 == 0 ? wide.high - 0.04 : wide.low + 0.04;
            handles.slab(Span::around(at, is_drawer ? 0.12 : 0.014),
                         Span::around(tall.middle(), is_drawer ? 0.014 : 0.14), {face, shop.z.high});
        }
    }
}

int count_of(double length_m, double each_m) { return std::max(1.0, std::round(length_m / each_m)); }

void top(Workshop& shop, Stock& of, double thickness_m) {
    of.slab(shop.x, {shop.height - thickness_m, shop.height}, shop.z);
    shop.support({shop.x.inset(0.02), shop.z.inset(0.02), shop.height});
}

/// On legs or a plinth, and under a top.
void chest(Workshop& shop, int columns, int rows) {
    const double feet = shop.dice.between(0.05, 0.15);
    if (feet > 0.09) {
        shop.legs(shop.stock({"wood", "black"}), shop.x.inset(0.03), shop.z.inset(0.05), feet, 0.04);
    } else {
        shop.main.slab(shop.x.inset(0.03), {0, feet}, {shop.z.low + 0.01, shop.z.high - 0.07});
    }
    carcass(shop, shop.x.inset(0.008), {feet, shop.height - 0.025}, columns, rows);
    top(shop, shop.main, 0.025);
}

}  // namespace

void table(Workshop& shop) {
    const double thickness = shop.dice.between(0.022, 0.05), overhang = shop.dice.between(0.01, 0.08);
    const double under = shop.height - thickness;
    Stock& frame = shop.dice.chance(0.35) ? shop.stock({"black", "steel"}) : shop.main;
    shop.legs(frame, shop.x.inset(overhang), shop.z.inset(overhang), under, shop.dice.between(0.035, 0.07));
    frame.slab(shop.x.inset(overhang + 0.01), {under - 0.05, under}, shop.z.inset(overhang + 0.01));
    top(shop, shop.main, thickness);
}

void round_table(Workshop& shop) {
    const double radius = std::min(shop.width, shop.depth) / 2, under = shop.height - 0.025;
    shop.stock({"black", "wood", "steel"})
        .turned({ring(0, 0), ring(0.65 * radius, 0), ring(0.65 * radius, 0.015), ring(0.02, 0.04), ring(0.02, under)});
    shop.main.rod({0, under, 0}, {0, shop.height, 0}, radius);
    shop.support({Span::around(0, 1.4 * radius), Span::around(0, 1.4 * radius), shop.height});
}

void desk(Workshop& shop) {
    const double under = shop.height - 0.03;
    top(shop, shop.main, 0.03);
    if (shop.dice.chance(0.4))
        return shop.legs(shop.stock({"black", "steel"}), shop.x.inset(0.03), shop.z.inset(0.03), under, 0.045);
    shop.main.slab({shop.x.low + 0.01, shop.x.low + 0.04}, {0, under}, shop.z.inset(0.02));
    shop.main.slab(shop.x.inset(0.04), {0.45 * under, under}, {shop.z.low + 0.05, shop.z.low + 0.07});
    carcass(shop, {shop.x.high - 0.3 * shop.width, shop.x.high - 0.01}, {0, under}, 1, 3);
}

void drawers(Workshop& shop) { chest(shop, count_of(shop.width, 0.7), count_of(shop.height, 0.25)); }

void cupboard(Workshop& shop) { chest(shop, count_of(shop.width, 0.45), 1); }

void wall_cabinet(Workshop& shop) { carcass(shop, shop.x, shop.y, count_of(shop.width, 0.42), 1); }

void counter(Workshop& shop) {
    const int bays = count_of(shop.width, 0.55);
    const double under = shop.height - 0.04;
    shop.stock("black").slab(shop.x.inset(0.01), {0, 0.1}, {shop.z.low + 0.01, shop.z.high - 0.1});
    carcass(shop, shop.x, {0.1, under - 0.16}, bays, 1);
    carcass(shop, shop.x, {under - 0.16, under}, bays, 1);
    shop.stock({"stone", "wood", "laminate"}).slab(shop.x, {under, shop.height - 0.004}, shop.z);
    const Span hob = shop.x.piece(0, bays).inset(0.03);
    shop.stock({"screen", "steel"}).slab(hob, {under, shop.height}, shop.z.inset(0.06));
    shop.support({{hob.high + 0.02, shop.x.high - 0.02}, shop.z.inset(0.03), shop.height - 0.004});
}

void refrigerator(Workshop& shop) {
    const double face = shop.z.high - 0.04, split = shop.dice.pick({0.35, 0.7}) * shop.height;
    Stock& handles = shop.stock({"steel", "black"});
    shop.main.slab(shop.x, shop.y, {shop.z.low, face - 0.06}, 0.01);
    for (const Span door : {Span{0.04, split - 0.005}, Span{split + 0.005, shop.height}}) {
        shop.main.slab(shop.x, door, {face - 0.055, face}, 0.015);
        handles.slab({shop.x.low + 0.05, shop.x.low + 0.075}, Span::around(door.middle(), 0.3), {face, shop.z.high},
                     0.008);
    }
}

void bookshelf(Workshop& shop) {
    constexpr double board = 0.022, plinth = 0.05;
    const Span inside = shop.x.inset(board), deep{shop.z.low + 0.01, shop.z.high}, stack{plinth, shop.height - board};
    shop.main.slab({shop.x.low, inside.low}, shop.y, shop.z);
    shop.main.slab({inside.high, shop.x.high}, shop.y, shop.z);
    shop.main.slab(inside, shop.y, {shop.z.low, deep.low});
    shop.main.slab(inside, {0, plinth}, deep.inset(0.01));
    shop.main.slab(inside, {stack.high, shop.height}, deep);
    const int shelves = count_of(shop.height, 0.36);
    for (int shelf = 0; shelf < shelves; ++shelf) {
        const Span bay = stack.piece(shelf, shelves);
        shop.main.slab(inside, {bay.low, bay.low + board}, deep);
        shop.support({inside.inset(0.005), deep.inset(0.01), bay.low + board, bay.length() - board});
    }
}

void wall_shelf(Workshop& shop) {
    top(shop, shop.main, 0.025);
    Stock& brackets = shop.stock("black");
    for (const double at : {0.7 * shop.x.low, 0.7 * shop.x.high}) {
        brackets.slab(Span::around(at, 0.02), {0, shop.height - 0.025}, {shop.z.low, shop.z.low + 0.015});
        brackets.rod({at, 0.02, shop.z.low + 0.01}, {at, shop.height - 0.03, 0.6 * shop.z.high}, 0.007);
    }
}

}  // namespace echolux::make
