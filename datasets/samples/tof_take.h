#pragma once

#include "datasets/augment/tableau.h"
#include "datasets/samples/take.h"

namespace echolux {

/// One sample of a time-of-flight camera in the making. Raw frames are taken whole, and cropped and flipped last.
class TofTake final : public Take {
public:
    /// `fields` are those that will be asked for: some are cheaper when made together.
    TofTake(const Sampler& sampler, const SampleViews& views, SampleName name, const FieldList& fields);

    const Truth& truth() override;
    const Settings& settings() const override { return shot_.settings(); }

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

    const FieldList& fields_;
    Shot shot_;
    Tableau tableau_;
    Frame frame_;
    std::shared_ptr<const Truth> truth_;
};

}  // namespace echolux
