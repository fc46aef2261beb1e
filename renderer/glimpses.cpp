#include "renderer/glimpses.h"

namespace echolux {

void Glimpses::look(std::span<const Ray> rays, std::span<const RandomKey> keys) {
    stage_.tracer.trace(rays, hits_);
    glimpses_.clear();
    for (uint32_t ray = 0; ray < rays.size(); ++ray) {
        Random random(keys[ray]);
        const auto land = [&](const SurfacePoint& surface, Flight flight) {
            flight.share /= square(flight.index);  // a denser medium crowds radiance into a narrower cone
            glimpses_.push_back({ray, surface, flight});
        };
        follow_specular(stage_.tracer, hits_[ray], {rays[ray].origin}, stage_.scene.limits.max_bounces, random, land,
                        [](const auto&...) {});
    }

    // An emitter at the lens lights whatever the lens sees straight, so that needs no shadow ray.
    const auto may_be_shadowed = [](const Glimpse& glimpse, const Source& source) {
        return glimpse.flight.bounces > 1 || source.position() != Vec3{};
    };
    shadow_rays_.clear();
    for (const Glimpse& glimpse : glimpses_) {
        for (const Source& source : stage_.sources) {
            if (may_be_shadowed(glimpse, source))
                shadow_rays_.push_back(segment(source.position(), glimpse.surface.lifted()));
        }
    }
    stage_.tracer.test_blocked(shadow_rays_, blocked_);

    arrivals_.clear();
    auto blocked = blocked_.begin();
    for (Glimpse& glimpse : glimpses_) {
        glimpse.first_arrival = arrivals_.size();
        for (const Source& source : stage_.sources) {
            if (may_be_shadowed(glimpse, source) && *blocked++ != 0) continue;
            arrivals_.push_back(source.shine_on(glimpse.surface.position));
        }
        add_specular_arrivals(glimpse, keys[glimpse.ray]);
        glimpse.end_arrival = arrivals_.size();
    }
}

void Glimpses::add_specular_arrivals(const Glimpse& glimpse, RandomKey key) {
    const auto add = [&](const std::optional<Arrival>& arrival) {
        if (arrival && glimpse.flight.bounces + arrival->bounces <= stage_.scene.limits.max_bounces)
            arrivals_.push_back(*arrival);
    };
    for (size_t route = 0; route < stage_.routes.size(); ++route) add(stage_.routes.shine_on(route, glimpse.surface));
    if (stage_.caustics.empty()) return;
    Random random(key.with("caustics"));
    add(stage_.caustics.sample(random, glimpse.surface));
}

}  // namespace echolux
