#include "datasets/samples/take.h"

#include "datasets/samples/fields.h"

namespace echolux {
namespace {

Jitter draw_jitter(const Augmentation& augmentation, Random random) {
    return {augmentation.exposure_scale.draw(random), augmentation.ambient_scale.draw(random),
            augmentation.extra_ambient_w_m2.draw(random)};
}

}  // namespace

Take::Take(const Sampler& sampler, const SampleViews& views, SampleName name, const FieldList& fields)
    : sampler_(sampler),
      views_(views),
      fields_(fields),
      name_(name),
      framing_(Framing::draw(sampler.augmentation(), views.own->lens, name.key().with("framing"))),
      jitter_(draw_jitter(sampler.augmentation(), Random(name.key().with("jitter")))),
      shot_(sampler.camera(), views.own->lens, name.key().with("camera"), jitter_),
      tableau_(sampler.camera(), sampler.augmentation(), views, name.key()) {}

const Truth& Take::truth() {
    if (!truth_) {
        truth_ = tableau_.truth();
        if (!framing_.changes_nothing()) truth_ = std::make_shared<Truth>(framing_.apply(*truth_));
    }
    return *truth_;
}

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

template <typename Expose>
Take::Frame Take::take_frame(bool clean, bool noisy, Expose expose) const {
    const auto allocate = [&]<typename T>(Array& array, std::span<T>& values) {
        auto image = Image<T>::unset(framing_.source_width, framing_.source_height, camera().channels.size());
        values = image.values();
        array = Array::of_planes(std::move(image));
    };
    Frame frame;
    RawOutput out;
    if (clean) allocate(frame.clean, out.clean);
    if (noisy) camera().has_adc() ? allocate(frame.noisy, out.counts) : allocate(frame.noisy, out.noisy);
    expose(out);
    return frame;
}

const Array& Take::whole_frame(Array Frame::* kind) {
    if ((frame_.*kind).bytes().empty()) {
        const auto needs = [&](Array Frame::* which, std::string_view name) {
            return which == kind ||
                   ((frame_.*which).bytes().empty() && std::ranges::count(fields_, name, &Field::name) > 0);
        };
        const bool clean = needs(&Frame::clean, "raw_clean"), noisy = needs(&Frame::noisy, "raw");
        const Frame taken = take_frame(clean, noisy, [&](const RawOutput& out) { tableau_.expose(shot_, out); });
        frame_ = {clean ? taken.clean : frame_.clean, noisy ? taken.noisy : frame_.noisy};
    }
    return frame_.*kind;
}

Array Take::framed(const Array& frame) const {
    if (framing_.changes_nothing()) return frame;
    if (frame.scalar() == Scalar::i16) return Array::of_planes(framing_.apply(frame.values<int16_t>()));
    return Array::of_planes(framing_.apply(frame.values<float>()));
}

Array Take::raw() { return framed(whole_frame(&Frame::noisy)); }

Array Take::raw_clean() { return framed(whole_frame(&Frame::clean)); }

Array Take::expose(const Signal& light, bool noisy) const {
    const Frame frame = take_frame(!noisy, noisy, [&](const RawOutput& out) { shot_.expose(light, out); });
    return framed(noisy ? frame.noisy : frame.clean);
}

Array Take::decoded_z_m() {
    const Array& raw = whole_frame(&Frame::noisy);
    const PreparedView& view = *views_.own;
    const RawFrame frame =
        camera().has_adc() ? RawFrame{.counts = raw.values<int16_t>()} : RawFrame{.values = raw.values<float>()};
    auto z_m = Image<float>::unset(view.lens.width, view.lens.height);
    sampler_.decoder(view.lens, view.truth.emitter)->decode(frame, z_m.values());
    return Array::of_image(framing_.changes_nothing() ? std::move(z_m) : framing_.apply<float>(z_m.values()));
}

}  // namespace echolux
