#pragma once

#include "datasets/augment/framing.h"
#include "datasets/views/prepared_view.h"

namespace echolux {

/// New albedos for one view.
struct Retexture {
    Retexture(const PreparedView& view, const TextureOptions& options, RandomKey key);

    /// The light under these albedos. Where it was rendered at another instant, `flow_px` leads to the reference one.
    Signal apply(const ViewLight& light, const Image<Vec2>* flow_px = nullptr) const;
    Signal apply_to_direct(const ViewLight& light) const;
    /// For a truth that shows this part of the view.
    void apply(const Framing& framing, Truth& truth) const;

    Image<float> gain;      ///< of all the light that each pixel's own surface sends
    float scene_scale = 1;  ///< of the albedo of the other surfaces, which light meets on its way there
    LayerWeights layer_weights = all_light;
};

}  // namespace echolux
