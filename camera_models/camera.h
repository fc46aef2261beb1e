#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "camera_models/decoders/options.h"
#include "camera_models/sensor/readout.h"
#include "camera_models/settings.h"
#include "camera_models/tof/code.h"
#include "camera_models/tof/spad.h"
#include "core/config.h"
#include "core/emitter.h"
#include "core/image.h"
#include "core/lens.h"

namespace echolux {

struct LightFieldCamera;

/// One raw image of a frame.
struct Channel {
    double frequency_hz = 0;  ///< of the modulation, or of the pulses
    double phase_rad = 0;
    double time_s = 0;  ///< of the middle of its exposure, from the middle of the frame
};

/// A time-of-flight camera, as docs/cameras.md describes its file. It is plain data, which any thread may read:
///
///     Light --reduce_light--> Signal --(texture, motion, resampling)--> --Shot--> raw --Decoder--> z
///
/// A light-field camera has `light_field` and no channels. Its `lens` is the centre view's, and of the rest it uses
/// only `sensor` and `settings`.
struct Camera {
    /// A preset's name, or a YAML file relative to `folder`.
    static Camera load(std::string_view name, const std::filesystem::path& folder = {});
    static Camera from_config(const Config& config);
    /// What a file with these settings gives when it extends this camera.
    Camera changed(std::string_view changes_yaml) const;

    /// Complete in itself: `extends` is resolved, and the tables and maps that it named are written out.
    std::string yaml;
    std::vector<std::filesystem::path> source_files;  ///< all that it was read from
    std::optional<Lens> lens;                         ///< without one, the camera takes the transient's
    std::optional<Emitter> emitter;                   ///< without one, a render keeps the scene's
    std::vector<Channel> channels;
    Coding coding;             ///< empty for a SPAD
    std::optional<Spad> spad;  ///< its channels are time bins, and its pixels are zones
    std::optional<Sensor> sensor;
    SettingRanges settings;
    Image<float> vignetting_map;  ///< each pixel's measured gain, or empty
    Image<float> delay_map_m;     ///< each pixel's measured extra path, or empty
    double aperture_m = 0, focus_m = 1;
    DecoderOptions decoder;
    std::shared_ptr<const LightFieldCamera> light_field;

    /// Throws an InputError for a light-field camera. `task` is the sentence's subject, such as "analyze".
    void require_time_of_flight(std::string_view task) const;
    /// Whether `raw` is int16.
    bool has_adc() const { return sensor && sensor->adc; }
    /// The lens to render through: a SPAD's zones need many rays each.
    std::optional<Lens> render_lens() const;
    /// Pass it to `Transient::require_bandwidth`.
    double bandwidth_hz() const { return coding.bandwidth_hz; }
};

/// What `info` prints: the channels, the limits, and each value with where it comes from.
std::string describe(const Camera& camera);

}  // namespace echolux
