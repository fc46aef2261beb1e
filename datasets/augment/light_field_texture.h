#pragma once

#include "datasets/augment/framing.h"
#include "datasets/augment/paint.h"

namespace echolux {

/// New albedos for a light field. They are fixed to the surfaces, so every view shows the same ones, and highlights and
/// reflections stay as they were.
class LightFieldTexture {
public:
    /// `truth` is that of the centre view, cropped and flipped by `framing`. All three must outlive it.
    LightFieldTexture(const LightField& field, const Framing& framing, const Truth& truth,
                      const TextureOptions& options, RandomKey key);

    /// The factor on the albedo at each pixel's centre, in the framed view at `step`, which is the field's `plane`.
    Image<float> albedo_scale(int plane, Vec2 step) const;
    /// Repaints that view's framed pixels.
    void apply(int plane, Vec2 step, std::span<Vec3> pixels) const;

private:
    const LightField& field_;
    const Framing& framing_;
    const Truth& truth_;
    Wardrobe wardrobe_;
};

}  // namespace echolux
