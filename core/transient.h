#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/emitter.h"
#include "core/geometry.h"
#include "core/image.h"
#include "core/lens.h"
#include "core/light_field.h"

namespace echolux {

// What a file may hold, and so what is accepted from other programs.
inline constexpr double min_bin_width_m = 1e-5, max_bin_width_m = 1000;
inline constexpr int max_path_bins = 1 << 20;  ///< in an echo's delay, and in a probe's histogram
inline constexpr double max_stored_light = 1e20;

/// A unit normal in the camera frame, times 127.
using NormalCode = std::array<int8_t, 3>;
NormalCode encode_normal(Vec3 normal);
inline Vec3 decode_normal(NormalCode code) { return Vector3<int8_t>{code[0], code[1], code[2]}.as<float>() / 127; }

/// Light by the number of surfaces that it met. A change of the scene's albedo rescales each layer differently.
enum Layer { direct_layer, two_bounce_layer, later_layer };
inline constexpr int layer_count = 3;

constexpr Layer layer_of(int bounces) { return static_cast<Layer>(std::min(bounces, layer_count) - 1); }

/// Light that is sharp in time, with exact lengths. A return is one patch of surface within one pixel, lit along one
/// route; a pixel on an edge has several. All columns but `first` have a row for each return.
struct Returns {
    std::vector<uint32_t> first{0};  ///< pixel p has the returns from first[p] up to first[p + 1]
    std::vector<float> path_m;       ///< mean optical length from emitter to lens
    std::vector<float> spread_m;     ///< standard deviation of that length over the patch
    std::vector<float> energy;    ///< share of the pixel's mean radiance, 1/m^2 for an emitter of 1 W/sr; 0 in shadow
    std::vector<float> response;  ///< radiance for each W/m^2 of indirect or ambient irradiance on the patch, 1/sr
    std::vector<float> range_m;   ///< optical length from the patch to the lens
    std::vector<NormalCode> normal;
    std::vector<uint32_t> object;  ///< counts from 1
    std::vector<uint8_t> bounces;  ///< 1 unless a mirror or glass lies on the way
    std::vector<uint8_t> diffuse;  ///< 1 for diffuse reflection, which texture scales; 0 for glossy

    struct Row {
        float path_m = 0, spread_m = 0, energy = 0, response = 0, range_m = 0;
        Vec3 normal{0, 0, -1};
        uint32_t object = 1;
        int bounces = 1;
        bool is_diffuse = true;
    };

    size_t size() const { return path_m.size(); }
    void start_pixel() { first.push_back(size()); }
    /// To the pixel that was started last.
    void append(const Row& row);
    /// Whole pixels.
    void append(const Returns& others);
    bool operator==(const Returns&) const = default;
};

/// Which probes light each return's patch. The weights of a return sum to `whole`, unless it has none.
struct Links {
    static constexpr int whole = 255;

    std::vector<uint32_t> first{0};  ///< return r has the links from first[r] up to first[r + 1]
    std::vector<uint32_t> probe;
    std::vector<uint8_t> weight;

    bool operator==(const Links&) const = default;
};

/// Indirect irradiance at chosen points, as histograms over *excess path*: how much longer the light travelled than
/// the `path_m` of the return that it adds to. Histogram 2p holds probe p's light that met one other surface on the
/// way, and histogram 2p + 1 the rest. Each arrival is split linearly between the two nearest bins.
struct Probes {
    double bin_width_m = 0.05;
    std::vector<uint32_t> first{0};  ///< histogram h has the codes from first[h] up to first[h + 1]
    std::vector<int32_t> first_bin;  ///< its first code stands at the excess first_bin * bin_width_m
    std::vector<float> scale;        ///< a bin holds scale * code^2, in W/m^2
    std::vector<uint8_t> code;

    size_t size() const { return scale.size() / 2; }
    std::span<const uint8_t> codes(size_t histogram) const {
        return {code.data() + first[histogram], code.data() + first[histogram + 1]};
    }
    /// The bin after a histogram's last.
    int end_bin(size_t histogram) const { return first_bin[histogram] + static_cast<int>(codes(histogram).size()); }
    /// Encodes one more histogram, whose first value stands in bin `start_bin`.
    void append(std::span<const float> irradiance, int start_bin);
    void append(const Probes& others);
    /// The fastest modulation for which the bins add under 3 mm of range error.
    double bandwidth_hz() const;

    bool operator==(const Probes&) const = default;
};

/// Every pixel's impulse response at one instant: for each of its returns, `energy` at `path_m`, and after it
/// `response` times the blend of its probes.
struct Light {
    int width = 0, height = 0;
    Returns returns;
    Links links;
    Probes probes;

    static Light none(int width, int height) {
        return {width, height, {.first = std::vector<uint32_t>(static_cast<size_t>(width) * height + 1)}};
    }
    /// Each pixel's radiance where every surface receives 1 W/m^2 of ambient light.
    Image<float> ambient_response() const;
    bool operator==(const Light&) const = default;
};

/// The truth on each pixel's centre ray, at the first surface. All are 0 where the ray meets nothing.
struct Labels {
    Image<float> range_m;
    Image<Vec3> normal;  ///< in the camera frame, facing the lens
    Image<float> albedo;
    Image<uint32_t> object;  ///< counts from 1
    Image<uint8_t> emitter_shadow;
    Image<uint8_t> specular;

    static Labels of_size(int width, int height) {
        return {{width, height}, {width, height}, {width, height}, {width, height}, {width, height}, {width, height}};
    }
    bool operator==(const Labels&) const = default;
};

/// What the scene says of one object, at the reference instant.
struct ObjectLabel {
    uint8_t nyu40_class = 0;   ///< 0 if it has none
    Transform world_from_box;  ///< takes the cube from -1 to 1 to the object's oriented bounding box

    bool operator==(const ObjectLabel&) const = default;
};

/// What a light-field camera sees of the scene's own lights. Its images have a plane for each view.
struct LightField {
    Lens lens;  ///< of the centre view
    Views views;
    float radiance_of_white = 1;
    Labels labels;  ///< of the centre view
    /// The truth of the centre view where it came with the pictures, in place of the images below.
    Image<float> given_disparity_px;

    // On each pixel's centre ray, as for labels.
    Image<float> z_m;
    Image<NormalCode> normal;
    Image<uint32_t> object;
    /// How many 255ths of a pixel's light an albedo scales: that of its own object, and those of others.
    Image<std::array<uint8_t, 2>> base_share;

    bool operator==(const LightField&) const = default;
};

/// A moving scene at one instant.
struct TimeSlice {
    double time_s = 0;  ///< from the reference instant
    Light light;
    Image<Vec2> flow_px;  ///< where what a pixel sees now is at the reference instant, less the pixel's own position

    bool operator==(const TimeSlice&) const = default;
};

/// How a transient was made and how good it is.
struct RenderReport {
    static constexpr std::array<double, 3> noise_frequencies_hz{16e6, 80e6, 120e6};

    std::array<double, 3> noise_mm{};  ///< estimated mean range error at those frequencies
    double lost_energy_share = 0;      ///< of the light that arrived after max_path_m
    double max_path_m = 0;
    double paths_per_pixel = 0;
    uint64_t seed = 0;
    bool unbiased = false;
    bool has_impulse_response = true;  ///< a render for colour alone leaves all its light empty

    bool operator==(const RenderReport&) const = default;
};

/// One rendered view: all that a camera needs to make raw frames of it.
struct Transient {
    Lens lens;
    Transform world_from_camera;
    std::vector<Emitter> emitters;
    std::string scene_id;
    Vec3d world_up{0, 1, 0};
    std::vector<ObjectLabel> objects;  ///< object n is at index n - 1
    RenderReport report;
    Labels labels;                  ///< at the reference instant
    Light light;                    ///< at the reference instant
    Image<Vec3> rgb;                ///< linear radiance under the scene's own lights; empty unless asked for
    std::vector<TimeSlice> slices;  ///< in order of time; empty for a still scene
    std::vector<LightField> light_fields;

    struct Blend {
        const TimeSlice* slice;
        float weight;
    };
    /// The slice at that time, or the two around it. Throws an InputError outside their span.
    std::vector<Blend> slices_at(double time_s) const;
    /// The light, or else an InputError if only colour was rendered.
    const Light& impulse_response() const;
    /// Throws an InputError, naming the setting to change, if the bins are too wide for this frequency.
    void require_bandwidth(double frequency_hz) const;

    bool operator==(const Transient&) const = default;
};

}  // namespace echolux
