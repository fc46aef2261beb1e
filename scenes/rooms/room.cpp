#include "scenes/rooms/room.h"

#include <fmt/core.h>

#include "scenes/rooms/scene_text.h"

namespace echolux {
namespace {

double time_of(const RoomSettings& settings, int frame) {
    return (frame - (settings.frames - 1) / 2.0) * settings.frame_interval_s;
}

/// From the middle of a sequence to the last raw channel of its last frame.
double half_span_s(const RoomSettings& settings) {
    constexpr double longest_half_frame_s = 0.05;
    return time_of(settings, settings.frames - 1) + longest_half_frame_s;
}

}  // namespace

Room::Room(const RoomSettings& settings, RandomKey key) : settings_(settings), key_(key) {
    Dice dice(key.with("layout"));
    std::vector<const RoomKind*> usual;
    for (const RoomKind& kind : room_kinds()) usual.insert(usual.end(), kind.weight, &kind);
    kind_ = dice.pick(settings.kinds.empty() ? usual : settings.kinds);
    constexpr int attempts = 20;  // a user's model may fit in no room
    for (int attempt = 0; attempt < attempts; ++attempt) {
        layout_ = draw_layout(*kind_, settings.models,
                              settings.moving ? std::optional(half_span_s(settings)) : std::nullopt, dice);
        const auto is_centrepiece = [&](const Item& item) { return item.kind->name == kind_->centrepiece; };
        if (kind_->centrepiece.empty() || std::ranges::any_of(layout_.items, is_centrepiece)) break;
    }
}

std::string Room::scene_file(int view, int frame) const {
    Dice view_dice(key_.with("view").with(view)), dice(key_.with("finishes"));
    const double time_s = time_of(settings_, frame), daylight = dice.between(0.3, 1.2);
    std::string text = fmt::format("id: {}-{:016x}\n", kind_->name, key_.bits());
    text += view_text(draw_camera_path(*kind_, layout_, half_span_s(settings_), view_dice), time_s, settings_.moving);
    text += fmt::format("emitter: {{cone_deg: {}}}\n", settings_.cone_deg);
    text +=
        fmt::format("lights: {{environment: [{:.2f}, {:.2f}, {:.2f}]}}\n", 0.8 * daylight, daylight, 1.25 * daylight);
    text += "objects:\n" + shell_text(*kind_, layout_.plan, dice);
    for (const Item& item : layout_.items) text += item_text(item, time_s);
    return text;
}

}  // namespace echolux
