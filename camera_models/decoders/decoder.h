#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "camera_models/camera.h"

namespace echolux {

/// One raw frame, [channel][row][column], in either kind of number.
struct RawFrame {
    std::span<const float> values;
    std::span<const int16_t> counts;
};

/// Which raw values stand for darkness and for saturation.
struct RawLevels {
    explicit RawLevels(const Camera& camera);

    float offset_dn = 0;
    float floor_dn = -std::numeric_limits<float>::max(), ceiling_dn = std::numeric_limits<float>::max();
    float saturated_dn = NAN;

    bool is_saturated(float value) const { return value <= floor_dn || value >= ceiling_dn || value == saturated_dn; }
};

/// A camera's classical decoder. Making one builds its tables, so keep it; any thread may then use it. It holds no
/// reference to its arguments.
class Decoder {
public:
    using Function = std::function<void(const RawFrame& raw, std::span<float> z_m)>;

    Decoder(const Camera& camera, const Lens& lens, const Emitter& emitter);

    /// Writes every pixel: 0 where it gives up.
    void decode(const RawFrame& raw, std::span<float> z_m) const;

private:
    size_t pixels_, channels_;
    Function decode_;
};

}  // namespace echolux
