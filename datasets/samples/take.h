#pragma once

#include <map>

#include "camera_models/tof/shot.h"
#include "datasets/augment/framing.h"
#include "datasets/samples/sampler.h"

namespace echolux {

/// One sample in the making: what every kind of camera draws and keeps.
class Take : public Draft {
public:
    Take(const Sampler& sampler, const SampleViews& views, SampleName name);

    const Camera& camera() const override { return sampler_.camera(); }
    const Truth* next_truth() override;
    const Array& field(std::string_view name) override;

    /// The camera's, with each range drawn.
    virtual const Settings& settings() const = 0;
    const Framing& framing() const { return framing_; }
    const Jitter& jitter() const { return jitter_; }
    /// New linear colours from old ones.
    const Transform& recolouring() const { return recolouring_; }

protected:
    const Sampler& sampler() const { return sampler_; }
    const SampleViews& views() const { return views_; }
    RandomKey key() const { return name_.key(); }

private:
    const Sampler& sampler_;
    const SampleViews& views_;
    SampleName name_;
    Framing framing_;
    Jitter jitter_;
    Transform recolouring_;
    std::shared_ptr<const Truth> next_truth_;
    std::map<std::string_view, Array> made_;
};

/// For the fields that need more of a draft than labels do.
template <typename Kind = Take>
Kind& take_of(Draft& draft) {
    return dynamic_cast<Kind&>(draft);
}

}  // namespace echolux
