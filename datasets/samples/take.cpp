#include "datasets/samples/take.h"

#include "datasets/augment/colour.h"
#include "datasets/augment/textured_view.h"
#include "datasets/samples/fields.h"

namespace echolux {
namespace {

Jitter draw_jitter(const Augmentation& augmentation, Random random) {
    return {augmentation.exposure_scale.draw(random), augmentation.ambient_scale.draw(random),
            augmentation.extra_ambient_w_m2.draw(random)};
}

}  // namespace

Take::Take(const Sampler& sampler, const SampleViews& views, SampleName name)
    : sampler_(sampler),
      views_(views),
      name_(name),
      framing_(Framing::draw(sampler.augmentation(), views.own->lens, name.key().with("framing"))),
      jitter_(draw_jitter(sampler.augmentation(), Random(name.key().with("jitter")))),
      recolouring_(draw_recolouring(sampler.augmentation().colour, Random(name.key().with("colour")))) {}

const Truth* Take::next_truth() {
    if (next_truth_ || !views_.next) return next_truth_.get();
    const SharedView next = views_.next();
    if (next->lens.width != framing_.source_width || next->lens.height != framing_.source_height) return nullptr;
    next_truth_ = std::make_shared<Truth>(framing_.apply(*TexturedView(next, {}, name_.key()).truth()));
    return next_truth_.get();
}

const Array& Take::field(std::string_view name) {
    const Field& declared = find_field(name);
    if (!made_.contains(declared.name)) made_.emplace(declared.name, declared.make(*this));
    return made_.at(declared.name);
}

}  // namespace echolux
