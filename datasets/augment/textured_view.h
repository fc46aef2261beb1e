#pragma once

#include <optional>

#include "datasets/augment/texture.h"

namespace echolux {

/// A view under one sample's texture, or as it was rendered if there is none.
class TexturedView {
public:
    TexturedView(SharedView view, const std::optional<TextureOptions>& options, RandomKey key);

    const PreparedView& view() const { return *view_; }
    const std::optional<Retexture>& texture() const { return texture_; }

    /// All the light at the reference instant, with the view's margin. The first call makes it, so do not race it.
    const Signal& wide_light();

    // These are in the camera's lens. Those that nothing changes are the view's own.
    std::shared_ptr<const Signal> light();
    std::shared_ptr<const Signal> light_at(const PreparedView::Instant& instant) const;
    std::shared_ptr<const Signal> direct_light() const;
    std::shared_ptr<const Truth> truth() const;

private:
    std::shared_ptr<const Signal> without_margin(std::shared_ptr<const Signal> wide) const;

    SharedView view_;
    std::optional<Retexture> texture_;
    std::shared_ptr<const Signal> wide_light_;
};

}  // namespace echolux
