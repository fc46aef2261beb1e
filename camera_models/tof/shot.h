#pragma once

#include <optional>

#include "camera_models/camera.h"
#include "camera_models/sensor/readout.h"
#include "camera_models/tof/signal.h"
#include "core/random.h"

namespace echolux {

/// An augmentation's factors on the camera's own settings.
struct Jitter {
    double exposure_scale = 1, ambient_scale = 1;
    double extra_ambient_w_m2 = 0;
};

/// One frame being taken. It is cheap to make, and the camera must outlive it.
class Shot {
public:
    /// `lens` is that of the raw images. `key` names the sample: it draws the settings and the noise.
    Shot(const Camera& camera, const Lens& lens, RandomKey key, Jitter jitter = {});
    Shot(const Camera& camera, const Lens& lens, RandomKey key, const Settings& settings);

    /// As drawn and jittered. `camera.settings.drawn_values(shot.settings())` is what to record.
    const Settings& settings() const { return settings_; }
    /// How long each channel gathers light, for motion blur; 0 for a camera with no sensor.
    double exposure_s() const { return camera_.sensor ? settings_.exposure_s : 0; }

    /// Takes a signal in this shot's lens through optics, correlation and sensor. `out` is the whole frame,
    /// [channel][row][column]. Given `channel`, it reads only that channel's planes and writes only its image, with
    /// the same noise. A SPAD takes all its channels at once.
    void expose(const Signal& signal, const RawOutput& out, const SignalChange& change = {},
                std::optional<int> channel = {}) const;

private:
    void expose_pixels(const Signal& signal, const RawOutput& out, const SignalChange& change,
                       std::optional<int> channel) const;

    const Camera& camera_;
    Lens lens_;
    RandomKey key_;
    Settings settings_;
};

/// What dark current leaves on each tap in one exposure.
double dark_charge_e(const Settings& settings);

}  // namespace echolux
