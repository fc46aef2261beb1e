#include "scenes/rooms/scene_text.h"

#include <fmt/ranges.h>

#include "core/constants.h"
#include "scenes/classes.h"

namespace echolux {
namespace {

double rounded(double value) { return std::round(value * 1e5) / 1e5 + 0.0; }  // adding 0 clears a minus sign

std::string list(std::initializer_list<double> values) {
    std::vector<double> shown(values);
    std::ranges::transform(shown, shown.begin(), rounded);
    return fmt::format("[{}]", fmt::join(shown, ", "));
}

std::string list(Vec3d value) { return list({value.x, value.y, value.z}); }

std::string quoted(const std::string& text) {
    std::string inside;
    for (const char letter : text) inside.append(letter == '\'' ? 2 : 1, letter);
    return "'" + inside + "'";
}

std::string placed(Vec3d origin_m, Vec3d rotation_rad) {
    return fmt::format("translate_m: {}, rotate_deg: {}", list(origin_m), list(rotation_rad * degrees(1)));
}

std::string draw_material(std::string_view finish, Dice& dice) {
    return fmt::format("{{finish: {}, style: {}}}", finish, dice.count(0, max_style));
}

std::string slab_text(const Wall& slab, std::string_view material, std::string_view class_name) {
    std::vector<std::string> holes;
    holes.reserve(slab.openings.size());
    for (const Opening& hole : slab.openings)
        holes.push_back(list({hole.left_m, hole.bottom_m, hole.width_m, hole.height_m}));
    return fmt::format("  - {{slab: {{size_m: {}{}}}, transform: {{{}}}, material: {}, class: {}}}\n",
                       list(slab.block.size_m),
                       holes.empty() ? "" : fmt::format(", openings_m: [{}]", fmt::join(holes, ", ")),
                       placed(slab.block.center_m(), {0, slab.block.yaw_rad, 0}), material, class_name);
}

Wall skirting_of(const Wall& wall) {
    Wall skirting{wall.against(0, 0, {wall.block.size_m.x, skirting_height_m, skirting_thickness_m}, 0)};
    for (const Opening& hole : wall.openings) {
        if (hole.bottom_m == 0) skirting.openings.push_back({hole.left_m, 0, hole.width_m, skirting_height_m});
    }
    return skirting;
}

}  // namespace

std::string shell_text(const RoomKind& kind, const FloorPlan& plan, Dice& dice) {
    Extent extent = plan.extent;
    for (const Wall& wall : plan.hall_walls) extent.include(wall.block.base_m);
    Wall floor{Block{extent.center() - Vec3d{0, wall_thickness_m, 0}, 0, extent.size() + Vec3d{0, wall_thickness_m, 0}}
                   .widened(wall_thickness_m)};
    Wall ceiling = floor;
    ceiling.block.base_m.y = plan.height_m;
    const std::string white = draw_material("white_paint", dice);
    std::string text =
        slab_text(floor, draw_material(dice.pick(kind.floors), dice), "floor") + slab_text(ceiling, white, "ceiling");

    const std::string usual =
        draw_material(dice.pick<std::string_view>({"paint", "paint", "paint", "white_paint", "wallpaper"}), dice);
    const bool is_dwelling = kind.plan == RoomKind::Plan::dwelling;
    for (const Wall& wall : plan.walls) {
        const std::string accent = draw_material(
            dice.pick<std::string_view>({"paint", "wallpaper", "brick", "wood", "tiles", "fabric"}), dice);
        text += slab_text(wall, dice.chance(is_dwelling ? 0.12 : 0.6) ? accent : usual, "wall");
        if (is_dwelling) text += slab_text(skirting_of(wall), white, "wall");
    }
    for (const Wall& wall : plan.hall_walls) text += slab_text(wall, usual, "wall");
    return text;
}

std::string item_text(const Item& item, double time_s) {
    const Vec3d rotation_rad = item.tumble_rad.value_or(Vec3d{0, item.block.yaw_rad, 0}) + item.spin_rad_s * time_s;
    const auto place = [&](Vec3d own_center_m) {
        const Vec3d center_m = item.block.center_m() + item.velocity_m_s * time_s;
        return placed(center_m - Transform::rotation(rotation_rad).direction(own_center_m), rotation_rad);
    };
    const std::string motion = item.velocity_m_s == Vec3d{}
                                   ? ""
                                   : fmt::format(", motion: {{velocity_m_s: {}, spin_deg_s: {}}}",
                                                 list(item.velocity_m_s), list(item.spin_rad_s * degrees(1)));
    if (item.model == nullptr) {
        return fmt::format("  - {{furniture: {}, size_m: {}, style: {}, transform: {{{}}}{}}}\n", item.kind->name,
                           list(item.size_m), item.style, place({0, item.size_m.y / 2, 0}), motion);
    }
    const double scale = length(item.size_m) / length(item.model->extent.size());
    return fmt::format("  - {{mesh: {}, class: {}, transform: {{scale: {:.7g}, {}}}{}}}\n",
                       quoted(item.model->path.string()), nyu40_classes[item.kind->nyu40_class], scale,
                       place(item.model->extent.center() * scale), motion);
}

std::string view_text(const CameraPath& path, double time_s, bool moving) {
    const Vec3d position_m = path.position_at(time_s);
    const std::string motion = fmt::format(", motion: {{velocity_m_s: {}, spin_deg_s: {}}}",
                                           list(path.velocity_at(time_s)), list({0, degrees(path.yaw_rate_rad_s), 0}));
    return fmt::format("view: {{size: [512, 424], fov_x_deg: {}, position_m: {}, look_at_m: {}{}}}\n",
                       room_view_fov_deg, list(position_m), list(position_m + path.forward_at(time_s)),
                       moving ? motion : "");
}

}  // namespace echolux
