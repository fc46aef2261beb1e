#pragma once

#include <functional>

#include "camera_models/decoders/decoder.h"
#include "camera_models/tof/shot.h"
#include "camera_models/wall.h"
#include "tests/support/helpers.h"

namespace echolux::test {

inline Camera camera_from(const std::string& yaml) { return Camera::from_config(Config::parse(yaml, "camera.yaml")); }

/// A narrow view whose width is no multiple of a vector's.
inline Lens narrow_lens(int width = 37, int height = 5) { return Lens::from_fov(width, height, 1e-3); }

struct Frame {
    Image<float> clean, raw;
};

inline Frame take(const Camera& camera, const Lens& lens, const Light& light, uint64_t seed = 0,
                  const SignalChange& change = {}) {
    const Lens raw_lens = signal_lens(camera, lens);
    Frame frame{{raw_lens.width, raw_lens.height, static_cast<int>(camera.channels.size())}, {}};
    frame.raw = frame.clean;
    Shot(camera, raw_lens, RandomKey(seed))
        .expose(reduce_light(camera, light, lens), {frame.clean.values(), frame.raw.values()}, change);
    return frame;
}

inline Image<float> decode(const Camera& camera, const Lens& lens, const Image<float>& raw) {
    Image<float> z_m(lens.width, lens.height);
    Decoder(camera, lens, camera.emitter.value_or(Emitter{})).decode({raw.values()}, z_m.values());
    return z_m;
}

inline Light uniform_light(const Lens& lens, double path_m, double energy, double response = 0) {
    return light_of_returns(lens.width, lens.height, [=](int, int) { return SingleReturn{path_m, energy, response}; });
}

struct Moments {
    double mean = 0, variance = 0;

    explicit Moments(std::span<const float> values) {
        for (const double value : values) mean += value / values.size();
        for (const double value : values) variance += square(value - mean) / (values.size() - 1);
    }
};

}  // namespace echolux::test
