#pragma once

#include "camera_models/calibration/calibration.h"
#include "camera_models/files/sensor_images.h"
#include "camera_models/lenslet/light_field_camera.h"

namespace echolux {

/// The grid of micro-images in a white image that has neither black level nor colour cast. `name` is for messages.
LensletArray fit_lenslet_array(const Image<float>& white, const std::string& name);

struct WhiteCalibration {
    Calibration calibration;
    /// A few micro-images, as measured, with their fitted centres.
    struct Detail {
        Image<float> white;
        std::vector<Vec2> centres_px;
    } middle, corner;
    Image<float> zones;  ///< the fitted micro-image of each zone, laid out as on the sensor
};

/// The lenslet grid, the vignetting maps and each channel's response, from pictures of an even white field.
WhiteCalibration calibrate_white(const Camera& base, const SensorImages& images);

/// Each channel's gain and read noise, from two or more frames of a still scene.
Calibration calibrate_repeats(const Camera& base, const SensorImages& images);

}  // namespace echolux
