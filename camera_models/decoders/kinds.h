#pragma once

#include <memory>

#include "camera_models/decoders/decoder.h"

namespace echolux {

/// The first and last steps of every decoder, from a frame to rows of floats and from paths to z.
class FrameGeometry {
public:
    FrameGeometry(const Camera& camera, const Lens& lens, const Emitter& emitter);

    int width() const { return ray_z_.width(); }
    int height() const { return ray_z_.height(); }
    /// A row for each channel, less the sensor's offset. A saturated value becomes NaN.
    Image<float> read_row(const RawFrame& raw, int y) const;
    /// In place. The point lies on the pixel's ray, and on the ellipsoid about emitter and lens. No path gives no z.
    void z_from_paths(int y, std::span<float> row) const;
    void apply_limits(std::span<float> z_m) const;

private:
    int channels_;
    RawLevels levels_;
    float min_z_m_, max_z_m_, baseline_m2_;
    Image<float> ray_z_, emitter_along_ray_m_, delay_map_m_;
};

/// Finds the path of each pixel of a row, or 0, from that pixel's channels alone.
using PathFinder = std::function<void(const Image<float>& channels, std::span<float> path_m)>;
Decoder::Function decode_by_pixel(FrameGeometry geometry, PathFinder find_paths);

/// The least-squares fit of a sinusoid to each frequency's channels.
struct Demodulator {
    explicit Demodulator(const Coding& coding);

    struct Frequency {
        double hz;
        std::vector<std::pair<int, std::complex<float>>> channel_weights;
    };
    std::vector<Frequency> frequencies;
    bool is_determined = true;  ///< every frequency has enough different phases

    /// A row for each frequency's real and imaginary parts. Their length is the amplitude.
    Image<float> phasors(const Image<float>& channels) const;
};

inline constexpr float kinect_least_amplitude_dn = 3;

PathFinder make_phase_finder(const Camera& camera);
PathFinder make_lookup_finder(const Camera& camera);
PathFinder make_two_gate_finder(const Camera& camera);
PathFinder make_peak_finder(const Camera& camera);
Decoder::Function make_lf2_decoder(const Camera& camera, FrameGeometry geometry);
Decoder::Function make_kde_decoder(const Camera& camera, FrameGeometry geometry);

}  // namespace echolux
