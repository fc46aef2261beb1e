#include "scenes/rooms/layout.h"

#include "core/constants.h"

namespace echolux {
namespace {

constexpr int attempts = 40;
constexpr double wall_gap_m = 0.025, door_swing_m = 0.9, walkway_m = 0.55, longest_trip_m = 0.3;

/// A position for a block of that length within a span, if it fits.
std::optional<double> fit_within(Span span, double length_m, Dice& dice) {
    if (length_m > span.length()) return std::nullopt;
    return dice.within(span.inset(length_m / 2));
}

class Furnisher {
public:
    Furnisher(Layout& layout, std::span<const LibraryModel> library, std::optional<double> moving_for_s, Dice& dice)
        : layout_(layout), plan_(layout.plan), library_(library), moving_for_s_(moving_for_s), dice_(dice) {}

    void add_door() {
        const Item door = draw_item("door");
        const std::optional<size_t> wall = pierce(door, 0, door_swing_m);
        if (wall && plan_.hall_walls.empty() && dice_.chance(0.35)) {
            layout_.items.pop_back();
            hall_side_ = wall;
            plan_.add_hall(plan_.walls[*wall], dice_.between(1.1, 2));
        }
    }

    void add_window() {
        const Item drawn = draw_item("window");
        if (!pierce(drawn, dice_.between(0.85, 1), 0.45)) return;
        const Block window = layout_.items.back().block;
        const double top_m = window.size_m.y, floor_m = -window.base_m.y;
        const auto dress = [&](Item item, double along_m, double up_m) {
            item.block = window.nested({along_m, up_m, window.size_m.z / 2 + 0.015 + item.size_m.z / 2}, item.size_m);
            if (layout_.has_room_for(item.block)) add(item);
        };
        if (dice_.chance(0.5)) {
            const Item curtain = draw_item("curtain");
            for (const double side : {-1, 1})
                dress(curtain, side * (window.size_m.x + curtain.size_m.x / 2) / 2,
                      top_m + 0.08 - std::min(curtain.size_m.y, top_m - floor_m));
        } else if (dice_.chance(0.6)) {
            Item blinds = draw_item("blinds");
            blinds.size_m.x = window.size_m.x;
            dress(blinds, 0, top_m + 0.04 - blinds.size_m.y);
        }
        if (dice_.chance(0.5)) dress(draw_item("radiator"), 0, floor_m + 0.14);
    }

    /// Spread along the room's length.
    void add_ceiling_lamps() {
        const Item lamp = draw_item("ceiling_lamp");
        const Span along{plan_.extent.low.x, plan_.extent.high.x};
        const int count = std::max(1.0, std::round(along.length() / 3));
        for (int index = 0; index < count; ++index) {
            Item next = lamp;
            next.block = {{along.piece(index, count).middle(), plan_.height_m - lamp.size_m.y, 0}, 0, lamp.size_m};
            if (layout_.has_room_for(next.block)) add(next);
        }
    }

    void apply(const Rule& rule) {
        if (rule.anchor.empty()) return place_several(rule, std::nullopt);
        for (size_t index = 0, count = layout_.items.size(); index < count; ++index) {
            if (layout_.items[index].kind->name == rule.anchor) place_several(rule, index);
        }
    }

private:
    Item draw_item(std::string_view name) {
        const FurnitureKind& kind = row_named(furniture_kinds(), name);
        const auto to_mm = [](double length_m) { return std::round(length_m * 1000) / 1000; };
        const Vec3d drawn_m = dice_.between(kind.smallest_m, kind.largest_m);
        Item item{.kind = &kind,
                  .style = dice_.count(0, max_style),
                  .size_m = {to_mm(drawn_m.x), to_mm(drawn_m.y), to_mm(drawn_m.z)}};
        std::vector<const LibraryModel*> models;
        for (const LibraryModel& model : library_) {
            if (model.stands_for == name) models.push_back(&model);
        }
        if (models.empty()) return item;
        item.model = dice_.pick(models);
        item.size_m = item.model->extent.size() * item.model->scale_for(item.size_m);
        return item;
    }

    void add(Item item) {
        if (item.model == nullptr) {
            item.supports = item.kind->build(item.size_m, item.style).supports;
        } else if (item.model->has_flat_top) {
            item.supports = {
                {Span::around(0, 0.75 * item.size_m.x), Span::around(0, 0.75 * item.size_m.z), item.size_m.y}};
        }
        if (item.tumble_rad) item.supports.clear();
        layout_.items.push_back(std::move(item));
    }

    bool is_kept_clear(const Block& block) const {
        return std::ranges::any_of(kept_clear_, [&](const Block& space) { return space.overlaps(block); });
    }

    /// Sets a door or window into an outer wall, and keeps the space before it clear.
    std::optional<size_t> pierce(Item item, double sill_m, double clear_m) {
        for (int attempt = 0; attempt < attempts; ++attempt) {
            const size_t index = plan_.draw_wall(dice_);
            Wall& wall = plan_.walls[index];
            const Span span = Span::around(0, wall.block.size_m.x);
            const std::optional<double> along_m = fit_within(span, item.size_m.x + 0.5, dice_);
            if (!along_m || index == hall_side_ || !is_outer(wall)) continue;
            const Block space =
                wall.against(*along_m, sill_m, {item.size_m.x + 0.2, item.size_m.y, clear_m}, wall_gap_m);
            if (is_kept_clear(space) || !layout_.has_room_for(space)) continue;
            kept_clear_.push_back(space);
            const Vec3 corner = Vec3d{*along_m - span.low - item.size_m.x / 2, sill_m, 0}.as<float>(),
                       size = item.size_m.as<float>();
            wall.openings.push_back({corner.x, corner.y, size.x, size.y});
            std::ranges::sort(wall.openings, {}, &Opening::left_m);
            item.block = wall.block.nested({*along_m, sill_m, 0}, item.size_m);
            item.is_in_wall = true;
            add(item);
            return index;
        }
        return std::nullopt;
    }

    bool is_outer(const Wall& wall) const {
        return std::abs(wall.block.base_m.x) > plan_.extent.high.x ||
               std::abs(wall.block.base_m.z) > plan_.extent.high.z;
    }

    std::optional<Block> by_wall(const Wall& wall, Vec3d size_m, double up_m, double gap_m) {
        const std::optional<double> along_m = fit_within(Span::around(0, wall.block.size_m.x), size_m.x, dice_);
        return along_m ? std::optional(wall.against(*along_m, up_m, size_m, gap_m)) : std::nullopt;
    }

    std::optional<Block> on_support(const Item& host, Vec3d size_m, double turn_rad, bool in_middle) {
        if (host.supports.empty()) return std::nullopt;
        const Support support = dice_.pick(host.supports);
        const double cosine = std::abs(std::cos(turn_rad)), sine = std::abs(std::sin(turn_rad));
        const std::optional<double> x_m = fit_within(support.x_m, cosine * size_m.x + sine * size_m.z, dice_);
        const std::optional<double> z_m = fit_within(support.z_m, sine * size_m.x + cosine * size_m.z, dice_);
        if (!x_m || !z_m || size_m.y > support.headroom_m) return std::nullopt;
        const Vec3d at_m{in_middle ? support.x_m.middle() : *x_m, support.y_m, in_middle ? support.z_m.middle() : *z_m};
        return host.block.nested(at_m, size_m, turn_rad);
    }

    /// One try at a place that stands by itself.
    std::optional<Block> propose(const Rule& rule, const Item& item) {
        const Wall& wall = plan_.walls[plan_.draw_wall(dice_)];
        const Vec3d point_m = plan_.draw_point(dice_);
        if (rule.place == Place::by_wall) return by_wall(wall, item.size_m, 0, wall_gap_m);
        if (rule.place == Place::hung) return by_wall(wall, item.size_m, dice_.within(rule.distance_m), 0);
        if (rule.place == Place::flying) {
            const double span_m = length(item.size_m);
            return Block{point_m + Vec3d{0, dice_.between(0, plan_.height_m - span_m), 0}, 0, {span_m, span_m, span_m}};
        }
        return Block{point_m, item.size_m.x > 1 ? wall.block.yaw_rad : dice_.between(-pi, pi), item.size_m};
    }

    /// One try at a place that depends on another item.
    std::optional<Block> propose(const Rule& rule, Vec3d size_m, const Item& anchor, int attempt) {
        const Block& host = anchor.block;
        const double distance_m = dice_.within(rule.distance_m), side = dice_.sign(), shift = dice_.between(-1, 1);
        const double ahead_m = (host.size_m.z + size_m.z) / 2 + distance_m, back_m = (size_m.z - host.size_m.z) / 2;
        switch (rule.place) {
            case Place::overhead:
                return host.nested({0, plan_.height_m - size_m.y, 0}, size_m);
            case Place::before:
                return host.nested({0.1 * shift * host.size_m.x, 0, ahead_m + (size_m.x < 0.7 ? 0.1 : 0)}, size_m,
                                   pi + (size_m.x < 0.7 ? dice_.between(-0.7, 0.7) : 0));
            case Place::beside:
                return host.nested({side * ((host.size_m.x + size_m.x) / 2 + 0.03), 0, back_m}, size_m);
            case Place::around:
                return host.nested({std::copysign(0.24, shift) * host.size_m.x, 0, side * ahead_m}, size_m,
                                   (side > 0 ? pi : 0) + dice_.between(-0.15, 0.15));
            case Place::above:
                return host.nested(
                    {attempt % 2 * shift * host.size_m.x / 2, host.size_m.y + distance_m, back_m - wall_gap_m}, size_m);
            case Place::opposite: {
                const Wall& wall = plan_.walls[plan_.draw_wall(dice_)];
                return std::cos(wall.block.yaw_rad - host.yaw_rad) < -0.9 ? by_wall(wall, size_m, 0, wall_gap_m)
                                                                          : std::nullopt;
            }
            case Place::on:
                return on_support(anchor, size_m, 0, rule.most == 1 && attempt == 0);
            default:
                return on_support(anchor, size_m, pi * shift, false);
        }
    }

    /// A table, shelf or the like for clutter.
    std::optional<size_t> draw_surface() {
        std::vector<size_t> surfaces;
        for (size_t index = 0; index < layout_.items.size(); ++index) {
            const std::string_view name = layout_.items[index].kind->name;
            const bool is_soft = name == "rug" || name == "sofa" || name == "armchair" || name.ends_with("bed");
            if (!is_soft && !layout_.items[index].supports.empty()) surfaces.push_back(index);
        }
        return surfaces.empty() ? std::nullopt : std::optional(dice_.pick(surfaces));
    }

    void set_in_motion(Item& item, bool flies) {
        if (flies) {
            const double angle_rad = std::sqrt(dice_.between(0.1, square(pi)));
            item.tumble_rad = dice_.direction() * angle_rad;
        }
        if (!moving_for_s_ || (!flies && item.kind->name != "person")) return;
        const double speed_m_s = std::min(dice_.between(0.5, flies ? 3 : 1.6), longest_trip_m / *moving_for_s_);
        const double trip_m = speed_m_s * *moving_for_s_;
        item.velocity_m_s = (flies ? dice_.direction() : item.block.world_from_block().z_axis) * speed_m_s;
        item.block = item.block.widened(trip_m);
        if (!flies) return;
        item.spin_rad_s = *item.tumble_rad * dice_.between(-1, 1);
        item.block.base_m.y -= trip_m;
        item.block.size_m.y += 2 * trip_m;
    }

    bool try_to_add(Item item, Place place) {
        const Block front = item.block.nested({0, 0, (item.size_m.z + walkway_m) / 2}, {item.size_m.x, 0.5, walkway_m});
        const bool needs_front = (place == Place::by_wall || place == Place::opposite) && item.size_m.x > 0.76;
        const bool is_table = place == Place::anywhere && item.size_m.x > 1;
        const bool may_stand_in_way = item.rests_on || place == Place::before || place == Place::around;
        const Block claimed = is_table ? item.block.widened(0.7) : item.block;
        if (!layout_.has_room_for(claimed, item.rests_on) || (needs_front && !layout_.has_room_for(front)))
            return false;
        if (!may_stand_in_way && is_kept_clear(item.block)) return false;
        if (needs_front) kept_clear_.push_back(front);
        add(std::move(item));
        return true;
    }

    void place_several(const Rule& rule, std::optional<size_t> anchor) {
        const bool is_set = rule.place == Place::around || rule.place == Place::beside;
        const Item first = draw_item(rule.furniture);
        for (int count = dice_.count(rule.fewest, rule.most); count > 0; --count) {
            for (int attempt = 0; attempt < attempts; ++attempt) {
                Item item = is_set ? first : draw_item(rule.furniture);
                const std::optional<size_t> host = !anchor && rule.place == Place::strewn ? draw_surface() : anchor;
                if (!host && rule.place == Place::strewn) return;
                const std::optional<Block> block =
                    host ? propose(rule, item.size_m, layout_.items[*host], attempt) : propose(rule, item);
                if (!block) continue;
                item.block = *block;
                if (rule.place == Place::on || rule.place == Place::strewn) item.rests_on = host;
                set_in_motion(item, rule.place == Place::flying);
                if (try_to_add(std::move(item), rule.place)) break;
            }
        }
    }

    Layout& layout_;
    FloorPlan& plan_;
    std::span<const LibraryModel> library_;
    std::optional<double> moving_for_s_;
    Dice& dice_;
    std::vector<Block> kept_clear_;    ///< before doors, windows and cupboards
    std::optional<size_t> hall_side_;  ///< the wall that has a hall behind it
};

}  // namespace

bool Layout::has_room_for(const Block& block, std::optional<size_t> except) const {
    constexpr double touch_m = 1e-6;
    if (!plan.contains(block.base_m) || block.base_m.y < -touch_m ||
        block.base_m.y + block.size_m.y > plan.height_m + touch_m)
        return false;
    const double skirting_m = block.base_m.y < skirting_height_m ? skirting_thickness_m : 0;
    const auto meets_wall = [&](const Wall& wall) { return wall.block.widened(skirting_m).overlaps(block); };
    const auto meets_item = [&](const Item& item) {
        return (!except || &item != &items[*except]) && item.block.overlaps(block);
    };
    return std::ranges::none_of(plan.walls, meets_wall) && std::ranges::none_of(items, meets_item);
}

Layout::Hit Layout::trace(Vec3d origin_m, Vec3d direction) const {
    Hit hit{std::abs((direction.y > 0 ? plan.height_m - origin_m.y : origin_m.y) / direction.y), nullptr};
    for (const Wall& wall : plan.walls)
        hit.distance_m = std::min(hit.distance_m, wall.block.distance_along(origin_m, direction));
    for (const Item& item : items) {
        const double distance_m = item.block.distance_along(origin_m, direction);
        if (distance_m < hit.distance_m) hit = {distance_m, &item};
    }
    return hit;
}

Layout draw_layout(const RoomKind& kind, std::span<const LibraryModel> library, std::optional<double> moving_for_s,
                   Dice& dice) {
    Layout layout{FloorPlan::draw(kind, dice)};
    Furnisher furnisher(layout, library, moving_for_s, dice);
    for (int count = dice.count((kind.most_doors + 1) / 2, kind.most_doors); count > 0; --count) furnisher.add_door();
    for (int count = dice.count(kind.most_windows / 2, kind.most_windows); count > 0; --count) furnisher.add_window();
    furnisher.add_ceiling_lamps();
    if (moving_for_s) {
        furnisher.apply({"person", 1, 2, Place::anywhere});
        furnisher.apply({"carton", 0, 2, Place::flying});
    }
    for (const Rule& rule : kind.rules) furnisher.apply(rule);
    return layout;
}

}  // namespace echolux
