// Unwrapping by kernel density (Lawin, Forssen and Ovren, ECCV 2016), with the constants of libfreenect2: each pixel
// keeps its two likeliest depths, and its neighbours vote between them.
#include "camera_models/decoders/kinect_phasors.h"
#include "core/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "camera_models/decoders/kde.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which compiles this file once for each instruction set.
#include "core/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace echolux::HWY_NAMESPACE {
namespace {

using namespace simd;

constexpr int radius_px = 5;
/// Each of the two hypotheses has a plane of mean cycles, and then one of weights, which are 0 in a margin.
constexpr int weight_plane = 2;

/// The wraps at 80, 16 and 120 MHz that can go together.
constexpr std::array<int, 3> wraps[] = {{0, 0, 0},  {0, 0, 1},  {1, 0, 1},  {1, 0, 2},  {2, 0, 2},  {1, 0, 3},
                                        {2, 0, 3},  {2, 0, 4},  {3, 0, 4},  {3, 0, 5},  {4, 0, 5},  {4, 0, 6},
                                        {3, 0, 6},  {4, 0, 7},  {4, 1, 7},  {5, 0, 7},  {5, 1, 7},  {5, 1, 8},
                                        {6, 1, 8},  {5, 1, 9},  {6, 1, 9},  {6, 1, 10}, {7, 1, 10}, {7, 1, 11},
                                        {8, 1, 11}, {8, 1, 12}, {7, 1, 12}, {8, 1, 13}, {9, 1, 13}, {9, 1, 14}};

/// Fitted to a real device.
HWY_INLINE Floats phase_variance(int f, Floats amplitude) {
    constexpr float fits[3][4] = {{0.8211288F, -0.00260135F, -3.549794F, 5.641737F},
                                  {1.2596424F, -0.00547839F, -4.335841F, 4.317052F},
                                  {0.6447928F, -0.00096273F, -3.368206F, 6.844535F}};
    const Floats ratio = hn::Abs(polynomial(amplitude, fits[f][1], fits[f][0], fits[f][2]));
    const Floats sigma = hn::IfThenElse(ratio > all(1), hn::Asin(floats, all(1) / hn::Max(ratio, all(1))),
                                        all(pi / 2) * hn::Min(all(1), all(fits[f][3]) / hn::Max(amplitude, all(1))));
    return hn::Max(sigma * sigma, all(1e-6F));
}

void rank_hypotheses(const Image<float>& row, float most_cycles, int y, Image<float>& planes) {
    for (Cursor x{static_cast<size_t>(row.width())}; x; ++x) {
        Floats costs[2] = {all(1e9F), all(1e9F)}, cycles[2] = {all(0), all(0)};
        for (const auto& wrap : wraps) {
            const Floats n0 = x.load(row.row(0)) + all(wrap[0]), n1 = x.load(row.row(1)) + all(wrap[1]),
                         n2 = x.load(row.row(2)) + all(wrap[2]);
            const Floats u01 = all(3) * n0 - all(15) * n1, u02 = all(3) * n0 - all(2) * n2, u12 = u02 - u01;
            const Floats cost = u01 * u01 + all(10) * u02 * u02 + all(1.0218F) * u12 * u12,
                         mean = (n0 + n1 + n2) * all(1 / 3.0F);
            cycles[1] = hn::IfThenElse(cost < costs[0], cycles[0], hn::IfThenElse(cost < costs[1], mean, cycles[1]));
            cycles[0] = hn::IfThenElse(cost < costs[0], mean, cycles[0]);
            costs[1] = hn::Min(costs[1], hn::Max(cost, costs[0]));
            costs[0] = hn::Min(costs[0], cost);
        }
        Floats variance = all(0), sum = all(0), weakest = all(1);
        for (int f = 0; f < 3; ++f) {
            const Floats amplitude = x.load(row.row(KinectPhasors::amplitude_row + f));
            variance += phase_variance(f, amplitude);
            sum += amplitude;
            weakest = hn::Min(weakest, amplitude);
        }
        for (int h = 0; h < 2; ++h) {
            const Flags is_possible =
                hn::And(hn::And(weakest > all(0), sum < all(0.4F * 65535)), cycles[h] <= all(most_cycles));
            const Floats weight = hn::Exp(floats, hn::Max(all(-0.25F) * costs[h] - variance * all(1 / 6.0F), all(-30)));
            x.store(hn::IfThenElseZero(weakest > all(0), cycles[h]), planes.row(y + radius_px, h) + radius_px);
            x.store(hn::IfThenElseZero(is_possible, weight), planes.row(y + radius_px, weight_plane + h) + radius_px);
        }
    }
}

void vote(const Image<float>& planes, int y, std::span<float> path_m) {
    float bell[2 * radius_px + 1];
    for (int d = 0; d <= 2 * radius_px; ++d) bell[d] = std::exp(-square((d - radius_px) / 2.5) / 2);
    for (Cursor x{path_m.size()}; x; ++x) {
        const Floats own[2] = {x.load(planes.row(y + radius_px, 0) + radius_px),
                               x.load(planes.row(y + radius_px, 1) + radius_px)};
        Floats votes[2] = {all(0), all(0)}, turnout = all(0);
        for (int dy = 0; dy <= 2 * radius_px; ++dy) {
            for (int dx = 0; dx <= 2 * radius_px; ++dx) {
                for (int other = 0; other < 2; ++other) {
                    const Floats cycles = x.load(planes.row(y + dy, other) + dx);
                    const Floats weight =
                        all(bell[dx] * bell[dy]) * x.load(planes.row(y + dy, weight_plane + other) + dx);
                    turnout += weight;
                    for (int h = 0; h < 2; ++h) {
                        const Floats gap = cycles - own[h];
                        votes[h] += weight * hn::Exp(floats, hn::Max(gap * gap * all(-0.5F / 0.02392822F), all(-30)));
                    }
                }
            }
        }
        const Flags wins = hn::Max(votes[0], votes[1]) >= all(0.5F) * hn::Max(turnout, all(0.5F));
        x.store(hn::IfThenElseZero(wins,
                                   hn::IfThenElse(votes[1] > votes[0], own[1], own[0]) * all(kinect_path_per_cycle_m)),
                path_m.data());
    }
}

void decode_frame(const KinectPhasors& phasors, const FrameGeometry& geometry, const DecoderOptions& options,
                  std::span<float> z_m) {
    const int width = geometry.width(), height = geometry.height();
    Image<float> planes(width + 2 * radius_px, height + 2 * radius_px, 4);
    const float most_cycles = 2 * options.max_range_m / kinect_path_per_cycle_m;
    parallel_for(height,
                 [&](size_t y) { rank_hypotheses(phasors.row(y, options.bilateral_filter), most_cycles, y, planes); });
    parallel_for(height, [&](size_t y) {
        const std::span<float> row = z_m.subspan(y * width, width);
        vote(planes, y, row);
        geometry.z_from_paths(y, row);
        geometry.apply_limits(row);
    });
}

}  // namespace
}  // namespace echolux::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace echolux {

HWY_EXPORT(decode_frame);

Decoder::Function make_kde_decoder(const Camera& camera, FrameGeometry geometry) {
    return decode_from_kinect_phasors(camera, std::move(geometry), HWY_DYNAMIC_DISPATCH(decode_frame));
}

}  // namespace echolux
#endif
