// The steps and constants of the CPU decoder of libfreenect2, for the Kinect 2.
#include "camera_models/decoders/kinect_phasors.h"
#include "core/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "camera_models/decoders/lf2.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which compiles this file once for each instruction set.
#include "core/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace echolux::HWY_NAMESPACE {
namespace {

using namespace simd;

enum Plane { trusted_z_plane, amplitude_plane, plane_count };

HWY_INLINE Floats nearest(Floats value) { return hn::Floor(value + all(0.5F)); }

/// Each frequency's whole count of cycles. Lengths count in steps of 0.625 m of range, in which the periods are 3, 15
/// and 2: the first two agree on a length below 15, and the third then says whether to add 15.
HWY_INLINE std::array<Floats, 3> count_cycles(Floats turns_80, Floats turns_16, Floats turns_120) {
    const Floats t0 = all(3) * turns_80, t1 = all(15) * turns_16, t2 = all(2) * turns_120;
    const Floats first = t0 + all(3) * nearest((t1 - t0) * all(1 / 3.0F));
    const Floats gap = hn::Abs(first - t2), parity = gap - all(2) * hn::Floor(gap * all(0.5F));
    const Floats half = hn::IfThenElseZero(hn::And(parity > all(0.5F), parity < all(1.5F)), all(15));
    const Floats third = t2 + all(2) * nearest((first + half - t2) * all(0.5F));
    return {(first + half) * all(1 / 3.0F), (t1 + half) * all(1 / 15.0F), third * all(0.5F)};
}

/// Whether the counts lie close enough, for their amplitude, to the line of consistent ones: (10, 2, 15).
HWY_INLINE Flags is_consistent(const std::array<Floats, 3>& cycles, Floats amplitude) {
    const Floats line[] = {all(two_pi * 0.551318), all(two_pi * 0.110264), all(two_pi * 0.826977)};
    Floats distance2 = all(0);
    for (int axis = 0; axis < 3; ++axis) {
        const Floats cross = cycles[axis] * line[(axis + 1) % 3] - cycles[(axis + 1) % 3] * line[axis];
        distance2 += cross * cross;
    }
    const Floats exponent =
        all(3.321928F) * (all(0.7694894F) - all(0.5330578F * 0.30103F) * hn::Log(floats, hn::Max(amplitude, all(1))));
    const Floats limit = hn::Clamp(hn::Exp(floats, exponent), all(0.3490659F), all(0.6108653F));
    return distance2 <= limit * limit;
}

void unwrap_row(const Image<float>& row, float* path_m, float* amplitude_sum) {
    for (Cursor x{static_cast<size_t>(row.width())}; x; ++x) {
        const auto amplitudes = [&](int f) { return row.row(KinectPhasors::amplitude_row + f); };
        const Floats a0 = x.load(amplitudes(0)), a1 = x.load(amplitudes(1)), a2 = x.load(amplitudes(2));
        const auto cycles = count_cycles(x.load(row.row(0)), x.load(row.row(1)), x.load(row.row(2)));
        const Flags is_lit =
            hn::And(hn::Min(hn::Min(a0, a1), a2) >= all(kinect_least_amplitude_dn), a0 + a1 + a2 >= all(10));
        const Flags is_valid = hn::And(is_lit, is_consistent(cycles, hn::Max(hn::Max(a0, a1), a2)));
        x.store(hn::IfThenElseZero(is_valid, (cycles[0] + cycles[1] + cycles[2]) * all(kinect_path_per_cycle_m / 3)),
                path_m);
        x.store(a0 + a1 + a2, amplitude_sum);
    }
}

/// Drops flying pixels: those between a nearer and a farther neighbour where the brightness also changes.
void filter_edges(const Image<float>& planes, int y, float* z_m) {
    constexpr float millimetre = 1e-3 * speed_of_light_m_s / 3e8;  // as libfreenect2 measures it
    for (Cursor x{static_cast<size_t>(planes.width() - 2)}; x; ++x) {
        const Floats z = x.load(planes.row(y, trusted_z_plane) + 1);
        Floats nearest_z = z, farthest_z = z, sum = all(0), sum2 = all(0);
        for (int dy = -1; dy <= 1; ++dy) {
            for (int dx = 0; dx <= 2; ++dx) {
                const Floats other = x.load(planes.row(y + dy, trusted_z_plane) + dx);
                const Floats amplitude = x.load(planes.row(y + dy, amplitude_plane) + dx);
                nearest_z = hn::IfThenElse(other > all(0), hn::Min(nearest_z, other), nearest_z);
                farthest_z = hn::Max(farthest_z, other);
                sum += amplitude;
                sum2 += amplitude * amplitude;
            }
        }
        const Floats least_spread = all(0.05F) * hn::Max(sum, all(9 * 50)), front = z - nearest_z,
                     back = farthest_z - z;
        const Flags is_between = hn::And(hn::And(front > all(50 * millimetre), back > all(30 * millimetre)),
                                         hn::Max(front, back) > all(100 * millimetre));
        const Flags is_flying = hn::And(is_between, all(9) * sum2 - sum * sum >= least_spread * least_spread);
        x.store(hn::IfThenZeroElse(is_flying, z), z_m + 1);
    }
}

void decode_frame(const KinectPhasors& phasors, const FrameGeometry& geometry, const DecoderOptions& options,
                  std::span<float> z_m) {
    const int width = geometry.width(), height = geometry.height();
    auto planes = Image<float>::unset(width, height, plane_count);
    parallel_for(height, [&](size_t y) {
        const Image<float> row = phasors.row(y, options.bilateral_filter);
        const std::span<float> z = z_m.subspan(y * width, width);
        unwrap_row(row, z.data(), planes.row(y, amplitude_plane));
        geometry.z_from_paths(y, z);
        std::ranges::transform(z, std::span(row.row(KinectPhasors::edge_test_row), width),
                               planes.row(y, trusted_z_plane), std::multiplies());
    });
    parallel_for(height, [&](size_t y) {
        if (options.edge_filter && y > 0 && y + 1 < height && width > 2) filter_edges(planes, y, &z_m[y * width]);
        geometry.apply_limits(z_m.subspan(y * width, width));
    });
}

}  // namespace
}  // namespace echolux::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace echolux {

HWY_EXPORT(decode_frame);

Decoder::Function make_lf2_decoder(const Camera& camera, FrameGeometry geometry) {
    return decode_from_kinect_phasors(camera, std::move(geometry), HWY_DYNAMIC_DISPATCH(decode_frame));
}

}  // namespace echolux
#endif
