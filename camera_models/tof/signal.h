#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "camera_models/camera.h"
#include "core/image.h"
#include "core/transient.h"

namespace echolux {

/// All that one camera needs of each pixel's impulse response. Every plane is linear in the light, so signals may be
/// scaled, added, blended between pixels and resampled plane by plane. After the two planes named below come pairs of
/// planes, which `Coding` describes.
using Signal = Image<float>;
inline constexpr int ambient_plane = 0;  ///< radiance for each W/m^2 of ambient light
inline constexpr int total_plane = 1;    ///< all the emitter's light, whatever its path
constexpr int pair_plane(int pair) { return 2 + 2 * pair; }

/// The response to ambient light is in the direct layer.
using LayerSignals = std::array<Signal, layer_count>;
using LayerWeights = std::array<float, layer_count>;
inline constexpr LayerWeights all_light{1, 1, 1}, direct_light{1, 0, 0};

/// The lens of the signals made from light seen through `light_lens`: that same lens, but a SPAD pools into its zones.
Lens signal_lens(const Camera& camera, const Lens& light_lens);
int signal_planes(const Camera& camera);
/// The planes that one channel reads, or all of them.
std::vector<int> planes_of_channel(const Camera& camera, std::optional<int> channel);

/// These depend on the light and the camera alone, so cache them.
Signal reduce_light(const Camera& camera, const Light& light, const Lens& light_lens, LayerWeights weights = all_light);
LayerSignals reduce_light_by_layer(const Camera& camera, const Light& light, const Lens& light_lens);

/// `gain`, if given, scales every plane of each pixel.
Signal mix_layers(const LayerSignals& layers, LayerWeights weights, std::span<const float> gain = {});

/// What motion along the ray and texture do to each pixel. An empty span changes nothing.
struct SignalChange {
    std::span<const float> extra_path_m;  ///< exact for a smooth code, and to first order for a sharp one
    std::span<const float> gain;          ///< of the emitter's light
    std::span<const float> ambient_gain;
};

/// Changes every plane, or only those of one channel.
void change_signal(const Camera& camera, const SignalChange& change, Signal& signal, std::optional<int> channel = {});

}  // namespace echolux
