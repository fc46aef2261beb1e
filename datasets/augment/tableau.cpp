#include "datasets/augment/tableau.h"

#include <numeric>

#include "core/parallel.h"

namespace echolux {
namespace {

std::optional<Tableau::Foreground> draw_foreground(const Camera& camera, const Augmentation& augmentation,
                                                   const SampleViews& views, const Movement& camera_movement,
                                                   RandomKey key) {
    Random random(key);
    if (!views.any_other || random.uniform() >= augmentation.foreground_probability) return std::nullopt;
    TexturedView donor(views.any_other(random), augmentation.texture, key.with("texture"));
    std::optional<Cutout> cutout = Cutout::choose(camera, *views.own, donor, random);
    if (!cutout) return std::nullopt;

    Movement movement;
    if (augmentation.motion) movement = Movement::draw(augmentation.motion->object, Random(key.with("motion")));
    movement.object = cutout->object.objects.size();
    movement.pivot_m = centre_of(cutout->object, movement.object);
    return Tableau::Foreground{std::move(donor), std::move(*cutout), {camera_movement, {movement}}};
}

void add_planes(const Signal& part, float weight, std::span<const int> planes, bool first, Signal& sum) {
    for (const int plane : planes) {
        const float* from = part.row(0, plane);
        float* to = sum.row(0, plane);
        for (size_t pixel = 0; pixel < sum.pixel_count(); ++pixel)
            to[pixel] = (first ? 0 : to[pixel]) + weight * from[pixel];
    }
}

}  // namespace

Tableau::Tableau(const Camera& camera, const Augmentation& augmentation, const SampleViews& views, RandomKey key)
    : camera_(camera), background_(views.own, augmentation.texture, key.with("texture")) {
    if (!view().instants.empty()) return;  // it was rendered in motion, and keeps that
    if (augmentation.motion) motion_ = SceneMotion::draw(view(), *augmentation.motion, key.with("motion"));
    if (auto drawn = draw_foreground(camera, augmentation, views, motion_.camera, key.with("foreground"))) {
        foreground_.emplace(std::move(*drawn));
    }
}

std::shared_ptr<const Truth> Tableau::truth() const {
    if (!foreground_) return background_.truth();
    const auto truth = std::make_shared<Truth>(*background_.truth());
    foreground_->cutout.lay_over(*truth);
    return truth;
}

std::shared_ptr<const Signal> Tableau::light() {
    if (!foreground_) return background_.light();
    return under_foreground(*foreground_, *background_.light(), *foreground_->donor.light());
}

std::shared_ptr<const Signal> Tableau::direct_light() const {
    if (!foreground_) return background_.direct_light();
    return under_foreground(*foreground_, *background_.direct_light(), *foreground_->donor.direct_light());
}

std::shared_ptr<const Signal> Tableau::under_foreground(const Foreground& foreground, Signal behind,
                                                        const Signal& donor_light) const {
    std::vector<int> planes(behind.planes());
    std::iota(planes.begin(), planes.end(), 0);
    composite(foreground.cutout.cut(camera_, donor_light), foreground.cutout.coverage, planes, behind);
    return std::make_shared<Signal>(std::move(behind));
}

Plate Tableau::plate(const Surfels& surfels, const SceneMotion& motion) const {
    return {camera_, view().lens, view().truth.emitter.offset_m, surfels, motion};
}

void Tableau::expose(const Shot& shot, const RawOutput& out) {
    if (is_warped()) return expose_warped(shot, out);
    if (view().instants.empty()) return shot.expose(*light(), out);
    parallel_for(camera_.channels.size(), [&](int channel) {
        shot.expose(*background_.light_at(*view().instant_at(camera_.channels[channel].time_s)), out, {}, channel);
    });
}

void Tableau::expose_warped(const Shot& shot, const RawOutput& out) {
    const double top_hz = std::ranges::max(camera_.channels, {}, &Channel::frequency_hz).frequency_hz;
    int steps = motion_.blur_steps(view().surfels, shot.exposure_s(), top_hz);
    std::optional<Front> front;
    if (foreground_) {
        const Cutout& cutout = foreground_->cutout;
        front.emplace(Front{Surfels::with_outlines(view().lens, cutout.object.labels, {}),
                            cutout.cut(camera_, *foreground_->donor.light()), cutout.coverage, foreground_->motion});
        steps = std::max(steps, front->motion.blur_steps(front->surfels, shot.exposure_s(), top_hz));
    }

    const Signal& wide_light = background_.wide_light();
    parallel_for(camera_.channels.size(), [&](int channel) {
        const double time_s = camera_.channels[channel].time_s;
        if (steps == 1 && !front) {
            if (time_s == 0) return shot.expose(*background_.light(), out, {}, channel);
            const Plate::Moved moved = plate(view().surfels, motion_).move(wide_light, channel, time_s);
            return shot.expose(moved.signal, out, moved.map.change(), channel);
        }
        auto blurred = Signal::unset(view().lens.width, view().lens.height, wide_light.planes());
        for (int step = 0; step < steps; ++step) {
            const double instant_s = time_s + ((step + 0.5) / steps - 0.5) * shot.exposure_s();
            add_planes(light_at(wide_light, front, channel, instant_s), 1.0F / steps,
                       planes_of_channel(camera_, channel), step == 0, blurred);
        }
        shot.expose(blurred, out, {}, channel);
    });
}

Signal Tableau::light_at(const Signal& wide_light, const std::optional<Front>& front, int channel,
                         double time_s) const {
    Plate::Moved behind = plate(view().surfels, motion_).move(wide_light, channel, time_s);
    change_signal(camera_, behind.map.change(), behind.signal, channel);
    if (front) {
        Plate::Moved before = plate(front->surfels, front->motion).move(front->light, channel, time_s);
        change_signal(camera_, before.map.change(), before.signal, channel);
        composite(before.signal, warp_image(before.map, front->coverage), planes_of_channel(camera_, channel),
                  behind.signal);
    }
    return std::move(behind.signal);
}

}  // namespace echolux
