#include "scenes/motion.h"

#include "core/config.h"
#include "core/constants.h"
#include "scenes/object_reader.h"

namespace echolux {
namespace {

constexpr Bounds angles_deg{-1e6, 1e6}, times_s{-1e6, 1e6}, speeds_m_s{-1e3, 1e3};

}  // namespace

Vec3d read_rotation_rad(const Config& parent) { return parent.vector_or("rotate_deg", {}, angles_deg) * radians(1); }

Motion Motion::steady(Vec3d pivot_m, Vec3d velocity_m_s, Vec3d spin_rad_s) {
    constexpr double span_s = 1024;
    return {pivot_m,
            {{-span_s, velocity_m_s * -span_s, spin_rad_s * -span_s},
             {span_s, velocity_m_s * span_s, spin_rad_s * span_s}}};
}

Motion Motion::from_config(const Config& config, Vec3d default_pivot_m) {
    Motion motion{config.vector_or("pivot_m", default_pivot_m, coordinate_m)};
    const std::optional<Config> keyframes = config.find("keyframes");
    if (!keyframes) {
        return steady(motion.pivot_m, config.vector_or("velocity_m_s", {}, speeds_m_s),
                      config.vector_or("spin_deg_s", {}, angles_deg) * radians(1));
    }
    for (const Config& keyframe : keyframes->items()) {
        const double time_s = keyframe["time_s"].number(times_s);
        if (!motion.keyframes.empty() && time_s <= motion.keyframes.back().time_s) {
            keyframe["time_s"].fail("must be later than the keyframe before");
        }
        motion.keyframes.push_back(
            {time_s, keyframe.vector_or("translate_m", {}, coordinate_m), read_rotation_rad(keyframe)});
    }
    return motion;
}

Transform Motion::moved_from_placed(double time_s) const {
    if (keyframes.empty()) return {};
    const auto next = std::ranges::upper_bound(keyframes, time_s, {}, &Keyframe::time_s);
    const Keyframe& before = next == keyframes.begin() ? *next : *(next - 1);
    const Keyframe& after = next == keyframes.end() ? before : *next;
    const double late = &before == &after ? 0 : (time_s - before.time_s) / (after.time_s - before.time_s);
    const auto between = [&](Vec3d Keyframe::* value) { return before.*value * (1 - late) + after.*value * late; };
    return Transform::translation(pivot_m + between(&Keyframe::translation_m)) *
           Transform::rotation(between(&Keyframe::rotation_rad)) * Transform::translation(-pivot_m);
}

}  // namespace echolux
