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

    /// Repaints the framed pixels of the view at `step`, which is the field's `plane`. Returns the factor on the albedo
    /// at each pixel's centre.
    Image<float> apply(int plane, Vec2 step, std::span<Vec3> pixels) const;

private:
    Image<float> albedo_scale(int plane, Vec2 step) const;

    const LightField& field_;
    const Framing& framing_;
    const Truth& truth_;
    Wardrobe wardrobe_;
};

}  // namespace echolux
