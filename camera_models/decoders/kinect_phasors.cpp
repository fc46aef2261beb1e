#include "camera_models/decoders/kinect_phasors.h"

#include "core/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "camera_models/decoders/kinect_phasors.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which compiles this file once for each instruction set.
#include "core/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace echolux::HWY_NAMESPACE {
namespace {

using namespace simd;

constexpr float frequency_gains[] = {1.322581F, 1, 1.612903F};

/// A saturated pixel has no amplitude and no direction.
void split_phasors(const Image<float>& phasors, int y, Image<float>& planes) {
    for (int f = 0; f < 3; ++f) {
        for (Cursor x{static_cast<size_t>(planes.width())}; x; ++x) {
            const Phasors phasor{x.load(phasors.row(2 * f)), x.load(phasors.row(2 * f + 1))};
            const Floats length = magnitude(phasor), scale = all(1) / length;
            const Flags is_lit = length > all(1e-18F);
            x.store(hn::IfThenElseZero(is_lit, phasor.real * scale), planes.row(y, 3 * f));
            x.store(hn::IfThenElseZero(is_lit, phasor.imaginary * scale), planes.row(y, 3 * f + 1));
            x.store(hn::IfThenElseZero(is_lit, length * all(frequency_gains[f])), planes.row(y, 3 * f + 2));
        }
    }
}

/// Averages the 3x3 pixels around `centre`, trusting a neighbour less the more its phase differs.
HWY_INLINE Phasors smooth(const Image<float>& planes, const float* centre, Cursor x, Flags& passes_edge_test) {
    constexpr float spatial_weights[] = {0.1195716F, 0.1131098F, 0.1069973F};  // centre, side, corner
    const Floats least_amplitude = all(kinect_least_amplitude_dn);
    const size_t plane = planes.pixel_count();
    const Floats cosine = x.load(centre), sine = x.load(centre + plane), amplitude = x.load(centre + 2 * plane);
    const Flags is_weak = amplitude < least_amplitude;
    const Floats sharpness = hn::IfThenZeroElse(is_weak, all(-1.442695F * 5));
    Floats weights = all(spatial_weights[0]), disagreement = all(0);
    Phasors sum{weights * amplitude * cosine, weights * amplitude * sine};
    for (int dy = -1; dy <= 1; ++dy) {
        for (int dx = -1; dx <= 1; ++dx) {
            if (dx == 0 && dy == 0) continue;
            const float* other = centre + dy * planes.width() + dx;
            const Floats other_cosine = x.load(other), other_sine = x.load(other + plane),
                         other_amplitude = x.load(other + 2 * plane);
            const Flags counts = hn::Or(is_weak, other_amplitude >= least_amplitude);
            const Floats distance = all(0.5F) * (all(1) - cosine * other_cosine - sine * other_sine);
            const Floats weight = hn::IfThenElseZero(
                counts, all(spatial_weights[dx * dx + dy * dy]) * hn::Exp(floats, sharpness * distance));
            disagreement += hn::IfThenElseZero(counts, distance);
            weights += weight;
            sum = {sum.real + weight * other_amplitude * other_cosine,
                   sum.imaginary + weight * other_amplitude * other_sine};
        }
    }
    passes_edge_test = hn::And(passes_edge_test, disagreement < all(2.5F));
    const Floats scale = hn::IfThenElseZero(amplitude > all(0), all(1) / weights);
    return {sum.real * scale, sum.imaginary * scale};
}

void filter_run(const Image<float>& planes, int y, int start, size_t count, bool smoothing, Image<float>& out) {
    for (Cursor x{count}; x; ++x) {
        Flags passes_edge_test = hn::FirstN(floats, lanes);
        for (int f = 0; f < 3; ++f) {
            const auto load = [&](int part) { return planes.row(y, 3 * f + part) + start; };
            const Phasors phasor = smoothing
                                       ? smooth(planes, load(0), x, passes_edge_test)
                                       : Phasors{x.load(load(0)) * x.load(load(2)), x.load(load(1)) * x.load(load(2))};
            x.store(turns_of(phasor), out.row(f) + start);
            x.store(magnitude(phasor), out.row(KinectPhasors::amplitude_row + f) + start);
        }
        x.store(hn::IfThenElseZero(passes_edge_test, all(1)), out.row(KinectPhasors::edge_test_row) + start);
    }
}

}  // namespace
}  // namespace echolux::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace echolux {

HWY_EXPORT(split_phasors);
HWY_EXPORT(filter_run);

KinectPhasors::KinectPhasors(const Demodulator& demodulator, const FrameGeometry& geometry, const RawFrame& raw)
    : planes_(Image<float>::unset(geometry.width(), geometry.height(), 9)) {
    parallel_for(geometry.height(), [&](size_t y) {
        HWY_DYNAMIC_DISPATCH(split_phasors)(demodulator.phasors(geometry.read_row(raw, y)), y, planes_);
    });
}

Image<float> KinectPhasors::row(int y, bool bilateral_filter) const {
    const int width = planes_.width();
    auto out = Image<float>::unset(width, edge_test_row + 1);
    const auto run = [&](int start, int count, bool smoothing) {
        HWY_DYNAMIC_DISPATCH(filter_run)(planes_, y, start, count, smoothing, out);
    };
    if (bilateral_filter && y > 0 && y < planes_.height() - 1 && width > 2) {  // the border is left as it is
        run(0, 1, false);
        run(1, width - 2, true);
        run(width - 1, 1, false);
    } else {
        run(0, width, false);
    }
    return out;
}

Decoder::Function decode_from_kinect_phasors(const Camera& camera, FrameGeometry geometry, KinectUnwrapper unwrap) {
    return [demodulator = Demodulator(camera.coding), geometry = std::move(geometry), options = camera.decoder, unwrap](
               const RawFrame& raw, std::span<float> z_m) {
        unwrap(KinectPhasors(demodulator, geometry, raw), geometry, options, z_m);
    };
}

}  // namespace echolux
#endif
