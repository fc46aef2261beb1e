#pragma once

#include <bitset>

#include "renderer/color/lamps.h"
#include "renderer/color/rig.h"

namespace echolux {

/// Where a camera's ray ends, after any mirrors and glass. A ray that glass splits has a sight for each part.
struct Sight {
    ViewPoint image;  ///< behind the mirror, if there is one
    Ray ray;          ///< the last leg
    SurfacePoint point;
    float share = 1;       ///< of the ray; its sights' shares sum to 1
    Vec3 tint{1, 1, 1};    ///< what the way lets through, over that share
    Vec3 glow;             ///< emitted on the way, or at its end
    float distance_m = 0;  ///< along all legs
    float index = 1;       ///< of the last leg's medium
    int turns = 0;         ///< at mirrors and glass
    uint32_t passes = 0;   ///< a bit for each turn: 1 where it went through
    Baselines baselines;   ///< as the point sees them

    bool scatters() const { return point && !point.scatterer().is_specular(); }
};

/// Adds the sights of the ray through `at_px` of the view at `step`, which first meets `point`.
void follow_sights(const Rig& rig, const Lamps& lamps, Vec2 step, Vec2 at_px, const Ray& ray, const SurfacePoint& point,
                   Random& random, std::vector<Sight>& sights);

using ViewSet = std::bitset<size_t{max_views_per_side} * max_views_per_side>;

/// Finds which views share a sight. Plane mirrors and panes pass it on to all; curved ones only to views close by.
class Lookout {
public:
    explicit Lookout(const Rig& rig) : rig_(rig) {}

    struct Question {
        const Sight* sight;
        int view;
    };
    /// 1 where the view does not see the sight at its `image`. It holds until the next call.
    std::span<const uint8_t> find_hidden(std::span<const Question> questions);

private:
    bool leads_to(const Sight& sight, Vec2 step) const;

    const Rig& rig_;
    std::vector<Ray> rays_;
    std::vector<uint8_t> blocked_, hidden_;
};

}  // namespace echolux
