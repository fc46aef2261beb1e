#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "camera_models/tof/signal.h"
#include "datasets/truth.h"
#include "datasets/views/surfels.h"

namespace echolux {

/// The parts of a view that only some samples use.
struct ViewNeeds {
    bool signal = false, direct = false, texture = false, motion = false;
};

/// A camera's signal at one instant. Texture needs every layer; without it there is the total, and the direct layer
/// if that is needed.
struct ViewLight {
    Signal total;
    LayerSignals layers;

    size_t bytes() const;
};

/// A transient reduced to what one camera needs of it. This is the slow step, so it is done once and cached.
struct PreparedView {
    /// A scene that was rendered in motion, at the time of one or more channels.
    struct Instant {
        double time_s;
        ViewLight light;
        Image<Vec2> flow_px;
    };

    PreparedView(const Transient& transient, const Camera& camera, ViewNeeds needs);
    /// For a light-field camera, which needs no reduction and keeps the transient.
    PreparedView(const std::shared_ptr<const Transient>& transient, const Camera& camera);

    /// Null for a still scene.
    const Instant* instant_at(double time_s) const;
    size_t bytes() const;

    Lens lens;          ///< of the camera's images
    int margin_px = 0;  ///< by which every image below reaches past that lens, for motion to draw on
    Truth truth;
    ViewLight light;
    std::vector<Instant> instants;
    std::shared_ptr<const LightField> light_field;
    Image<float> diffuse_share;       ///< for texture: the part of each pixel's light that its albedo scales
    Surfels surfels;                  ///< for motion
    std::vector<Silhouette> movable;  ///< for motion
    size_t kept_bytes = 0;            ///< of the transient that `light_field` is part of
};

size_t label_bytes(const Labels& labels);
size_t transient_bytes(const Transient& transient);

using SharedView = std::shared_ptr<const PreparedView>;

/// The views that one sample may draw on.
struct SampleViews {
    SharedView own;
    /// Each of these may be empty, or give null.
    std::function<SharedView()> next;
    std::function<SharedView(Random& random)> any_other;
};

}  // namespace echolux
