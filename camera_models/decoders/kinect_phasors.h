#pragma once

#include "camera_models/decoders/kinds.h"

namespace echolux {

/// A Kinect 2 pixel's mean count of cycles, over its three frequencies, times this is its path.
inline constexpr float kinect_path_per_cycle_m = speed_of_light_m_s / 72e6;

/// What both of libfreenect2's decoders begin with: each frequency's phasor, after the bilateral filter.
class KinectPhasors {
public:
    /// The rows of what `row` returns, after the three frequencies' phases in turns.
    static constexpr int amplitude_row = 3, edge_test_row = 6;

    KinectPhasors(const Demodulator& demodulator, const FrameGeometry& geometry, const RawFrame& raw);

    /// Phases, amplitudes, and 1 where the pixel agrees well enough with its neighbours, else 0.
    Image<float> row(int y, bool bilateral_filter) const;

private:
    Image<float> planes_;  ///< [frequency][cosine, sine, amplitude]
};

using KinectUnwrapper = void (*)(const KinectPhasors&, const FrameGeometry&, const DecoderOptions&,
                                 std::span<float> z_m);
Decoder::Function decode_from_kinect_phasors(const Camera& camera, FrameGeometry geometry, KinectUnwrapper unwrap);

}  // namespace echolux
