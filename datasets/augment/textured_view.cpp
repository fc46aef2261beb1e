#include "datasets/augment/textured_view.h"

namespace echolux {

TexturedView::TexturedView(SharedView view, const std::optional<TextureOptions>& options, RandomKey key)
    : view_(std::move(view)) {
    if (options) texture_.emplace(*view_, *options, key);
}

const Signal& TexturedView::wide_light() {
    if (!wide_light_ && texture_) wide_light_ = std::make_shared<Signal>(texture_->apply(view_->light));
    if (!wide_light_) wide_light_ = {view_, &view_->light.total};
    return *wide_light_;
}

std::shared_ptr<const Signal> TexturedView::light() {
    wide_light();
    return without_margin(wide_light_);
}

std::shared_ptr<const Signal> TexturedView::light_at(const PreparedView::Instant& instant) const {
    if (!texture_) return {view_, &instant.light.total};
    return std::make_shared<Signal>(texture_->apply(instant.light, &instant.flow_px));
}

std::shared_ptr<const Signal> TexturedView::direct_light() const {
    if (!texture_) return without_margin({view_, &view_->light.layers[direct_layer]});
    return without_margin(std::make_shared<Signal>(texture_->apply_to_direct(view_->light)));
}

std::shared_ptr<const Truth> TexturedView::truth() const {
    if (!texture_ && view_->margin_px == 0) return {view_, &view_->truth};
    const Framing framing = Framing::without_margin(*view_);
    const auto truth = std::make_shared<Truth>(framing.apply(view_->truth));
    if (texture_) texture_->apply(framing, *truth);
    return truth;
}

std::shared_ptr<const Signal> TexturedView::without_margin(std::shared_ptr<const Signal> wide) const {
    if (view_->margin_px == 0) return wide;
    return std::make_shared<Signal>(Framing::without_margin(*view_).apply(wide->values()));
}

}  // namespace echolux
