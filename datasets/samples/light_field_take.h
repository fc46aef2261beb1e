#pragma once

#include "camera_models/disparity/focal_stack.h"
#include "camera_models/lenslet/lenslet_imager.h"
#include "datasets/augment/light_field_texture.h"
#include "datasets/samples/take.h"

namespace echolux {

/// One sample of a light-field camera in the making. The views are cropped and flipped first, so that the lenslet
/// image is a true mosaic of what is left, and a small crop is quick.
class LightFieldTake final : public Take {
public:
    LightFieldTake(const Sampler& sampler, const SampleViews& views, SampleName name);

    const Truth& truth() override { return truth_; }
    const Settings& settings() const override { return settings_; }
    const ViewGrid& grid() const { return grid_; }

    Array clean_views();
    Array decoded_views();
    Array disparity_px();
    Array views_disparity_px() const;
    Array decoded_disparity_px();
    Array focal_stack();
    const FocusPlanes& focus_planes();

    const LensletImager& imager();
    Array lenslet_raw();

private:
    /// The plane of the rendered field that a framed view shows.
    int plane_of(int view) const;
    /// Augmented, and not yet clipped at white.
    const Views& scene_views();
    /// What the camera gives.
    const Views& camera_views();

    const LightField& field_;
    ViewGrid grid_;
    Settings settings_;
    Truth truth_;
    std::optional<LightFieldTexture> texture_;
    std::shared_ptr<const LensletImager> imager_;
    std::shared_ptr<Views> scene_views_, camera_views_;
    std::optional<FocusPlanes> focus_planes_;
};

}  // namespace echolux
