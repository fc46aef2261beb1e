#include "renderer/color/sights.h"

#include "renderer/specular.h"

namespace echolux {
namespace {

/// Past the first few turns, a ray takes one branch by chance.
constexpr int splitting_turns = 3, most_turns = 32;
/// A sight is shared with a view that finds it within this much of its image.
constexpr float tolerance_px = 0.25F;

Sight turned(const Scenery& scenery, Sight sight, const SpecularBranch& branch, Tint weight) {
    sight.tint = sight.tint * weight.of(sight.point.rgb()) * square(sight.index / branch.index);
    sight.index = branch.index;
    if (branch.kind == SpecularBranch::Kind::reflected) {
        sight.baselines = {reflect(sight.baselines.right_m, sight.point.normal),
                           reflect(sight.baselines.down_m, sight.point.normal)};
    } else {
        sight.passes |= 1U << sight.turns;
    }
    ++sight.turns;
    sight.ray = sight.point.ray(branch.travel);
    sight.point = scenery.tracer.trace(sight.ray);
    return sight;
}

void follow(const Scenery& scenery, const Lamps& lamps, Sight sight, Random& random, std::vector<Sight>& sights) {
    const SurfacePoint& point = sight.point;
    sight.glow += sight.tint * lamps.glow(sight.ray, point).radiance;
    sight.distance_m += point ? length(point.position - sight.ray.origin) : INFINITY;
    if (!point || sight.scatters() || sight.turns >= std::min(most_turns, scenery.scene.limits.max_bounces))
        return sights.push_back(sight);

    const auto [reflected, transmitted] = point.scatterer().branches(point.incidence(), sight.index);
    if (transmitted && sight.turns < splitting_turns && reflected.share.white > 0 && is_possible(reflected, point) &&
        is_possible(*transmitted, point)) {
        for (const auto& [branch, chance] :
             {std::pair(*transmitted, 1 - reflected.share.white), std::pair(reflected, reflected.share.white)}) {
            Sight part = turned(scenery, sight, branch, branch.share * (1 / chance));
            part.share *= chance;
            follow(scenery, lamps, part, random, sights);
        }
        return;
    }
    const auto [branch, weight] = choose_branch(point, sight.index, random.uniform());
    if (!is_possible(branch, point)) return sights.push_back(sight);
    follow(scenery, lamps, turned(scenery, sight, branch, weight), random, sights);
}

bool is_direct(const Sight& sight) { return sight.point && sight.turns == 0; }

}  // namespace

void follow_sights(const Rig& rig, const Lamps& lamps, Vec2 step, Vec2 at_px, const Ray& ray, const SurfacePoint& point,
                   Random& random, std::vector<Sight>& sights) {
    const size_t first = sights.size();
    follow(rig.scenery, lamps, {.ray = ray, .point = point, .baselines = rig.baselines}, random, sights);
    for (Sight& sight : std::span(sights).subspan(first)) {
        const auto disparity_px = static_cast<float>(
            rig.grid.disparity_px(sight.distance_m * dot(ray.direction, rig.forward), rig.lens.fx_px));
        sight.image = {{at_px.x + disparity_px * step.x, at_px.y + disparity_px * step.y}, disparity_px};
    }
}

bool Lookout::leads_to(const Sight& sight, Vec2 step) const {
    const Tracer& tracer = rig_.scenery.tracer;
    Ray ray = rig_.ray(step, sight.image.in_view(step));
    SurfacePoint point = tracer.trace(ray);
    float index = 1;
    for (int turn = 0; turn < sight.turns; ++turn) {
        if (!point || !point.scatterer().is_specular()) return false;
        const auto [reflected, transmitted] = point.scatterer().branches(point.incidence(), index);
        const std::optional<SpecularBranch> branch = (sight.passes >> turn & 1) != 0 ? transmitted : reflected;
        if (!branch) return false;
        index = branch->index;
        ray = point.ray(branch->travel);
        point = tracer.trace(ray);
    }
    if (point.prop != sight.point.prop) return false;
    const Vec3 miss_rad = point ? (point.position - sight.point.position) / sight.distance_m : ray.direction;
    // Only what is across the ray shows, and a far greater miss along it is another part of the same prop.
    const float along_rad = point ? std::abs(dot(miss_rad, sight.ray.direction)) / 16 : 0;
    return std::max(length(cross(miss_rad, sight.ray.direction)), along_rad) * rig_.lens.fx_px < tolerance_px;
}

std::span<const uint8_t> Lookout::find_hidden(std::span<const Question> questions) {
    rays_.clear();
    for (const auto [sight, view] : questions) {
        if (is_direct(*sight))
            rays_.push_back(segment(rig_.baselines.offset_m(rig_.grid.step(view)), sight->point.lifted()));
    }
    rig_.scenery.tracer.test_blocked(rays_, blocked_);
    hidden_.clear();
    size_t ray = 0;
    for (const auto [sight, view] : questions) {
        hidden_.push_back(is_direct(*sight) ? blocked_[ray++] : leads_to(*sight, rig_.grid.step(view)) ? 0 : 1);
    }
    return hidden_;
}

}  // namespace echolux
