#pragma once

#include "camera_models/tof/shot.h"
#include "datasets/augment/cutout.h"
#include "datasets/augment/plate.h"

namespace echolux {

/// What stands before the camera for one sample: the view with its texture, perhaps an object in front, and the
/// motion of both. Every image is in the camera's lens.
class Tableau {
public:
    /// An object from another view.
    struct Foreground {
        TexturedView donor;
        Cutout cutout;
        SceneMotion motion;
    };

    Tableau(const Camera& camera, const Augmentation& augmentation, const SampleViews& views, RandomKey key);

    const Camera& camera() const { return camera_; }
    const PreparedView& view() const { return background_.view(); }
    const std::optional<Retexture>& texture() const { return background_.texture(); }
    const SceneMotion& motion() const { return motion_; }
    const std::optional<Foreground>& foreground() const { return foreground_; }
    /// Whether anything has been set in motion here, as opposed to rendered in motion.
    bool is_warped() const { return !motion_.is_still() || (foreground_ && !foreground_->motion.is_still()); }
    Plate plate(const Surfels& surfels, const SceneMotion& motion) const;

    // At the reference instant.
    std::shared_ptr<const Truth> truth() const;
    std::shared_ptr<const Signal> light();
    std::shared_ptr<const Signal> direct_light() const;

    /// Takes each channel at its own time, blurred over its exposure.
    void expose(const Shot& shot, const RawOutput& out);

private:
    /// The foreground, ready to move.
    struct Front {
        Surfels surfels;
        Signal light;
        const Image<float>& coverage;
        const SceneMotion& motion;
    };

    std::shared_ptr<const Signal> under_foreground(const Foreground& foreground, Signal behind,
                                                   const Signal& donor_light) const;
    void expose_warped(const Shot& shot, const RawOutput& out);
    /// One channel's planes.
    Signal light_at(const Signal& wide_light, const std::optional<Front>& front, int channel, double time_s) const;

    const Camera& camera_;
    TexturedView background_;
    SceneMotion motion_;
    std::optional<Foreground> foreground_;
};

}  // namespace echolux
