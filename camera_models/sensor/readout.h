#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>

#include "camera_models/config_values.h"
#include "core/random.h"

namespace echolux {

struct Adc {
    float low_dn = 0, high_dn = 0;
    int significant_bits = 16;          ///< fewer where the device compands its counts
    std::optional<float> saturated_dn;  ///< written when a tap is full or the range is passed
};

/// What stays fixed about a sensor from one sample to the next.
struct Sensor {
    static Sensor from_config(const Config& sensor, bool is_signed);

    bool shot_noise = true;
    Curve noise_table;  ///< measured noise against the output, both in DN, in place of shot and read noise
    std::optional<Adc> adc;
};

/// From electrons to counts: Poisson noise on each tap, full well, read noise, gain, offset, ADC.
struct Readout {
    const Sensor& sensor;
    float read_noise_e = 0;  ///< of the output, both taps together
    float full_well_e = std::numeric_limits<float>::max();
    float gain_a_dn_e = 1, gain_b_dn_e = 1;
};

/// Where raw values go. What is empty is not computed.
struct RawOutput {
    std::span<float> clean;     ///< before noise, clipping and quantisation
    std::span<float> noisy;     ///< what the camera outputs
    std::span<int16_t> counts;  ///< the same, for a camera with an ADC
    std::span<float> variance;  ///< of the shot and read noise, in DN^2

    RawOutput part(size_t start, size_t count) const {
        const auto cut = [&](auto values) { return values.empty() ? values : values.subspan(start, count); };
        return {cut(clean), cut(noisy), cut(counts), cut(variance)};
    }
};

/// The mean electrons of a run of pixels, and their offsets. The output is tap A less tap B.
struct Charges {
    std::span<const float> tap_a_e;
    std::span<const float> tap_b_e;    ///< empty for a pixel with one tap
    std::span<const float> offset_dn;  ///< may be empty
};

/// A pixel's noise depends on `key` and its own index alone; the run begins at index `first_pixel`.
void read_out(const Readout& readout, const Charges& charges, RandomKey key, size_t first_pixel, const RawOutput& out);

/// Standard normal numbers, named in the same way.
void draw_normals(RandomKey key, size_t first_pixel, std::span<float> normals);

}  // namespace echolux
