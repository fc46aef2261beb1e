#include "datasets/samples/tof_take.h"

#include "datasets/augment/colour.h"

namespace echolux {

TofTake::TofTake(const Sampler& sampler, const SampleViews& views, SampleName name, const FieldList& fields)
    : Take(sampler, views, name),
      fields_(fields),
      shot_(sampler.camera(), views.own->lens, name.key().with("camera"), jitter()),
      tableau_(sampler.camera(), sampler.augmentation(), views, name.key()) {}

const Truth& TofTake::truth() {
    if (truth_) return *truth_;
    truth_ = tableau_.truth();
    if (framing().changes_nothing() && (recolouring() == Transform{} || truth_->rgb.empty())) return *truth_;
    const auto framed = std::make_shared<Truth>(framing().apply(*truth_));
    recolour(recolouring(), framed->rgb.values());
    return *(truth_ = framed);
}

template <typename Expose>
TofTake::Frame TofTake::take_frame(bool clean, bool noisy, Expose expose) const {
    const auto allocate = [&]<typename T>(Array& array, std::span<T>& values) {
        auto image = Image<T>::unset(framing().source_width, framing().source_height, camera().channels.size());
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

const Array& TofTake::whole_frame(Array Frame::* kind) {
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

Array TofTake::framed(const Array& frame) const {
    if (framing().changes_nothing()) return frame;
    if (frame.scalar() == Scalar::i16) return Array::of_planes(framing().apply(frame.values<int16_t>()));
    return Array::of_planes(framing().apply(frame.values<float>()));
}

Array TofTake::raw() { return framed(whole_frame(&Frame::noisy)); }

Array TofTake::raw_clean() { return framed(whole_frame(&Frame::clean)); }

Array TofTake::expose(const Signal& light, bool noisy) const {
    const Frame frame = take_frame(!noisy, noisy, [&](const RawOutput& out) { shot_.expose(light, out); });
    return framed(noisy ? frame.noisy : frame.clean);
}

Array TofTake::decoded_z_m() {
    const Array& raw = whole_frame(&Frame::noisy);
    const PreparedView& view = *views().own;
    const RawFrame frame =
        camera().has_adc() ? RawFrame{.counts = raw.values<int16_t>()} : RawFrame{.values = raw.values<float>()};
    auto z_m = Image<float>::unset(view.lens.width, view.lens.height);
    sampler().decoder(view.lens, view.truth.emitter)->decode(frame, z_m.values());
    return Array::of_image(framing().changes_nothing() ? std::move(z_m) : framing().apply<float>(z_m.values()));
}

}  // namespace echolux
