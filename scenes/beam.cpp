#include "scenes/beam.h"

#include <fmt/core.h>

#include "core/config.h"
#include "core/constants.h"

namespace echolux {
namespace {

BeamProfile read_profile(const Config& emitter, std::string_view key) {
    BeamProfile profile;
    const std::optional<Config> table = emitter.find(key);
    if (!table) return profile;
    for (const Config& row : table->items()) {
        const std::vector<Config> cells = row.items(2);
        const auto angle_rad = static_cast<float>(radians(cells[0].number({-180, 180})));
        if (!profile.rows.empty() && angle_rad <= profile.rows.back().x) row.fail("the angles must rise");
        profile.rows.push_back({angle_rad, static_cast<float>(cells[1].number({0, 1e12}))});
    }
    const float on_axis = profile.rows.size() < 2 ? 0 : profile.at(0);
    if (on_axis <= 0) table->fail("needs two or more rows of [angle_deg, intensity], with some light at 0 degrees");
    for (Vec2& row : profile.rows) row.y /= on_axis;
    return profile;
}

Beam read_beam(const Config& config) {
    const Emitter emitter{config.vector_or("offset_m", {}, {-100, 100}),
                          config.number_or("cone_deg", 360, {0, 360, true}),
                          config.number_or("share", 1, {0, 1e12, true})};
    return {emitter, read_profile(config, "profile"), read_profile(config, "profile_x"),
            read_profile(config, "profile_y")};
}

}  // namespace

float BeamProfile::at(float angle_rad) const {
    if (rows.empty()) return 1;
    if (rows.front().x >= 0) angle_rad = std::abs(angle_rad);  // a table of one side stands for both
    if (angle_rad < rows.front().x || angle_rad > rows.back().x) return 0;
    const auto after = std::ranges::upper_bound(rows.begin() + 1, rows.end() - 1, angle_rad, {}, &Vec2::x);
    const Vec2 before = *(after - 1);
    return std::lerp(before.y, after->y, (angle_rad - before.x) / (after->x - before.x));
}

float Beam::shape(Vec3 direction) const {
    return off_axis.at(std::atan2(std::hypot(direction.x, direction.y), direction.z)) *
           horizontal.at(std::atan2(direction.x, direction.z)) * vertical.at(std::atan2(direction.y, direction.z));
}

std::vector<Beam> read_beams(const Config& config) {
    const std::vector<Config> emitters = config.one_or_more();
    if (emitters.size() > max_emitters) config.fail(fmt::format("needs 1 to {} emitters", max_emitters));
    std::vector<Beam> beams;
    double total = 0;
    for (const Config& emitter : emitters) total += beams.emplace_back(read_beam(emitter)).share;
    for (Beam& beam : beams) beam.share /= total;
    return beams;
}

}  // namespace echolux
