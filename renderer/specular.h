#pragma once

#include "renderer/tracer.h"

namespace echolux {

/// A ray's history through mirrors and glass.
struct Flight {
    Vec3 from;            ///< the last surface, or the start
    float share = 1;      ///< of the flux
    float optical_m = 0;  ///< up to `from`
    float index = 1;      ///< of the medium after `from`
    int bounces = 0;

    Flight reaching(const SurfacePoint& point) const {
        return {point.position, share, optical_m + index * length(point.position - from), index, bounces + 1};
    }
};

/// A smooth normal can send a branch to the wrong side of the true surface.
inline bool is_possible(const SpecularBranch& branch, const SurfacePoint& point) {
    const float rise = dot(branch.travel, point.face_normal);
    return branch.kind == SpecularBranch::Kind::reflected ? rise > 0 : rise < 0;
}

struct ChosenBranch {
    SpecularBranch branch;
    Tint weight;  ///< share over chance; 0 if the branch is impossible
};

/// Picks a way on in proportion to its share.
inline ChosenBranch choose_branch(const SurfacePoint& point, float index, float uniform) {
    const auto [reflected, transmitted] = point.scatterer().branches(point.incidence(), index);
    const float chance = transmitted ? reflected.share.white : 1;
    const bool reflects = !transmitted || uniform < chance;
    const SpecularBranch& branch = reflects ? reflected : *transmitted;
    return {branch, branch.share * (is_possible(branch, point) ? 1 / (reflects ? chance : 1 - chance) : 0)};
}

/// Follows a flight that has reached `point` down every branch, to the surfaces that scatter it. Faint branches go on
/// by roulette. `land(point, flight)` hears of each end, and `turn(point, flight, branch)` of each branch taken;
/// the flight has then counted that point's bounce.
template <typename Land, typename Turn>
void follow_specular(const Tracer& tracer, const SurfacePoint& point, Flight flight, int max_bounces, Random& random,
                     const Land& land, const Turn& turn) {
    constexpr float faint_share = 0.02F;
    constexpr int max_specular_bounces = 32;  // lossless mirrors could go on for ever
    if (!point) return;
    flight = flight.reaching(point);
    if (!point.scatterer().is_specular()) return land(point, flight);
    if (flight.bounces >= std::min(max_bounces, max_specular_bounces)) return;
    const auto [reflected, transmitted] = point.scatterer().branches(point.incidence(), flight.index);
    for (const std::optional<SpecularBranch>& branch : {transmitted, std::optional(reflected)}) {
        if (!branch || !is_possible(*branch, point)) continue;
        const float share = flight.share * branch->share.of(point.infrared);
        if (share < faint_share && random.uniform() * faint_share >= share) continue;
        turn(point, flight, *branch);
        const Flight onward{point.position, std::max(share, faint_share), flight.optical_m, branch->index,
                            flight.bounces};
        follow_specular(tracer, tracer.trace(point.ray(branch->travel)), onward, max_bounces, random, land, turn);
    }
}

}  // namespace echolux
