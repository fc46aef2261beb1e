#pragma once

#include <map>

#include "datasets/augment/tableau.h"
#include "datasets/samples/sampler.h"

namespace echolux {

/// One sample of a time-of-flight camera in the making. Raw frames are taken whole, and cropped and flipped last.
class Take final : public Draft {
public:
    /// `fields` are those that will be asked for: some are cheaper when made together.
    Take(const Sampler& sampler, const SampleViews& views, SampleName name, const FieldList& fields);

    const Camera& camera() const override { return sampler_.camera(); }
    const Truth& truth() override;
    const Truth* next_truth() override;
    const Array& field(std::string_view name) override;

    const Framing& framing() const { return framing_; }
    const Jitter& jitter() const { return jitter_; }
    const Shot& shot() const { return shot_; }
    Tableau& tableau() { return tableau_; }

    Array raw();
    Array raw_clean();
    /// A still frame of this light.
    Array expose(const Signal& light, bool noisy) const;
    Array decoded_z_m();

private:
    /// A whole frame. What was not asked for is empty.
    struct Frame {
        Array clean, noisy;
    };

    template <typename Expose>
    Frame take_frame(bool clean, bool noisy, Expose expose) const;
    const Array& whole_frame(Array Frame::* kind);
    Array framed(const Array& frame) const;

    const Sampler& sampler_;
    const SampleViews& views_;
    const FieldList& fields_;
    SampleName name_;
    Framing framing_;
    Jitter jitter_;
    Shot shot_;
    Tableau tableau_;
    Frame frame_;
    std::shared_ptr<const Truth> truth_, next_truth_;
    std::map<std::string_view, Array> made_;
};

/// For the fields that need more of a draft than labels do.
inline Take& take_of(Draft& draft) { return dynamic_cast<Take&>(draft); }

}  // namespace echolux
