#include "camera_models/disparity/phase_shift.h"

#include <hwy/cache_control.h>

#include <utility>
#include <vector>

#include "core/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "camera_models/disparity/phase_shift.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which compiles this file once for each instruction set.
#include "camera_models/disparity/fft-inl.h"

HWY_BEFORE_NAMESPACE();
namespace echolux::HWY_NAMESPACE {
namespace {

using namespace simd;

/// Moving a real column leaves it real, so the real and the imaginary part of a `Pair` each carry columns of their own.
constexpr size_t strip_width = 2 * lanes;
constexpr size_t blend_px = 12, rows_ahead = 24;

size_t reach_px(std::span<const double> shifts_px) {
    const auto [least_px, most_px] = std::ranges::minmax(shifts_px);
    return static_cast<size_t>(std::ceil(std::max(-least_px, most_px)));
}

HWY_INLINE void transpose([[maybe_unused]] Floats (&rows)[lanes]) {
#if HWY_TARGET != HWY_SCALAR
    HWY_UNROLL(4)
    for (size_t round = 1; round < lanes; round *= 2) {
        Floats dealt[lanes];
        HWY_UNROLL(8)
        for (size_t row = 0; row < lanes / 2; ++row) {
            dealt[row] = hn::ConcatEven(floats, rows[2 * row + 1], rows[2 * row]);
            dealt[row + lanes / 2] = hn::ConcatOdd(floats, rows[2 * row + 1], rows[2 * row]);
        }
        HWY_UNROLL(16)
        for (size_t row = 0; row < lanes; ++row) rows[row] = dealt[row];
    }
#endif
}

class Shifter {
public:
    explicit Shifter(const ColumnShift& job)
        : job_(job),
          held_px_(reach_px(job.shifts_px) + 2),
          length_(ColumnFft::fast_length(job.height + 2 * held_px_ + blend_px)),
          fft_(length_) {
        plan();
    }

    void shift_strip(size_t left) const {
        thread_local std::vector<Pair> memory;
        const size_t inputs = job_.inputs.size();
        memory.resize(std::max(memory.size(), (inputs + 2) * length_ + lanes));
        Pair *spectra = memory.data(), *mixed = spectra + inputs * length_, *columns = mixed + length_;
        for (size_t input = 0; input < inputs; ++input) {
            read(job_.inputs[input], left, columns);
            pad(columns);
            fft_.transform(columns, spectra + input * length_);
        }
        for (size_t output = 0; output < job_.outputs.size(); ++output) {
            mix(spectra, &ramps_[output * inputs * 2 * length_], mixed, job_.outputs[output] + left * job_.height,
                std::min(strip_width, job_.width - left));
            fft_.transform(mixed, columns);
            write(columns, left, job_.outputs[output]);
        }
    }

private:
    void plan() {
        ramps_.resize(job_.shifts_px.size() * 2 * length_);
        const Floats length = all(length_);
        for (size_t index = 0; index < job_.shifts_px.size(); ++index) {
            float *real = &ramps_[index * 2 * length_], *imaginary = real + length_;
            for (Cursor k{length_}; k; ++k) {
                const Floats bin = hn::Iota(floats, k.at);
                const Floats cycles = hn::IfThenElse(bin + bin > length, bin - length, bin);
                const Phasors ramp = unit_phasors(cycles * all(-job_.shifts_px[index] / length_));
                Floats gain = all(job_.gain / length_);
                if (job_.softens) {
                    const Floats sine = unit_phasors(cycles * all(0.5F / length_)).imaginary, cube = sine * sine * sine;
                    gain *= all(1) - cube * cube;
                }
                k.store(ramp.real * gain, real);
                k.store(ramp.imaginary * gain, imaginary);
            }
            imaginary[length_ / 2] = 0;  // the highest frequency has no sign
        }
        for (size_t row = job_.height; row < length_; ++row) {
            const double way = (row - job_.height + 0.5 - held_px_) / (length_ - job_.height - 2 * held_px_);
            blend_.push_back(0.5 - 0.5 * std::cos(pi * std::clamp(way, 0.0, 1.0)));
        }
    }

    HWY_NOINLINE void read(const float* matrix, size_t left, Pair* columns) const {
        const size_t width = job_.width, height = job_.height;
        const Cursor first{width, left}, second{width, std::min(left + lanes, width)};
        for (size_t y = 0; y < height; ++y, matrix += width) {
            // Rows are pages apart, which the processor does not foresee.
            const float* ahead = matrix + std::min(rows_ahead, height - 1 - y) * width + left;
            for (const size_t part : {size_t{0}, lanes, strip_width - 1})
                hwy::Prefetch(ahead + std::min(part, width - 1 - left));
            store({first.load(matrix), second.load(matrix)}, columns + y);
        }
    }

    /// Holds each edge as far as any shift reaches, and leads smoothly from the one to the other.
    void pad(Pair* columns) const {
        const Phasors top = load(columns), bottom = load(columns + job_.height - 1);
        for (size_t row = 0; row < blend_.size(); ++row) {
            const Floats share = all(blend_[row]);
            store({bottom.real + share * (top.real - bottom.real),
                   bottom.imaginary + share * (top.imaginary - bottom.imaginary)},
                  columns + job_.height + row);
        }
    }

    /// The sum is stored backwards, so that the forward transform inverts it. Meanwhile the output's rows are fetched.
    HWY_NOINLINE void mix(Pair* spectra, const float* ramps, Pair* mixed, const float* rows, size_t row_count) const {
        const size_t length = length_, inputs = job_.inputs.size();
        for (size_t k = 0; k < length; ++k) {
            if (k < job_.height) {
                hwy::Prefetch(rows + k * row_count);
                hwy::Prefetch(rows + k * row_count + row_count / 2);
            }
            // Four sums, so that no product waits for another.
            Phasors by_real{all(0), all(0)}, by_imaginary = by_real;
            for (size_t input = 0; input < inputs; ++input) {
                const float* ramp = ramps + input * 2 * length + k;
                const Phasors term = load(spectra + input * length + k);
                const auto add = [&](Phasors& sum, Floats factor) HWY_ATTR {
                    sum = {hn::MulAdd(term.real, factor, sum.real), hn::MulAdd(term.imaginary, factor, sum.imaginary)};
                };
                add(by_real, all(ramp[0]));
                add(by_imaginary, all(ramp[length]));
            }
            store({by_real.real - by_imaginary.imaginary, by_real.imaginary + by_imaginary.real},
                  mixed + (k == 0 ? 0 : length - k));
        }
    }

    HWY_NOINLINE void write(Pair* columns, size_t left, float* matrix) const {
        const size_t height = job_.height;
        const bool adds = job_.adds;
        for (size_t part = 0; part < strip_width && left + part < job_.width; part += lanes) {
            const size_t count = std::min(lanes, job_.width - left - part);
            for (Cursor y{height}; y; ++y) {
                Floats tile[lanes];
                HWY_UNROLL(16)
                for (size_t row = 0; row < lanes; ++row) tile[row] = hn::Load(floats, columns[y.at + row].parts + part);
                transpose(tile);
                for (size_t x = 0; x < count; ++x) {
                    float* row = matrix + (left + part + x) * height;
                    y.store(adds ? tile[x] + y.load(row) : tile[x], row);
                }
            }
        }
    }

    const ColumnShift& job_;
    size_t held_px_, length_;
    ColumnFft fft_;
    std::vector<float> ramps_;  ///< [output][input][real, imaginary][frequency]
    std::vector<float> blend_;
};

void shift_strips(const ColumnShift& job) {
    const Shifter shifter(job);
    parallel_for((job.width + strip_width - 1) / strip_width,
                 [&](size_t strip) { shifter.shift_strip(strip * strip_width); });
}

}  // namespace
}  // namespace echolux::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace echolux {

HWY_EXPORT(shift_strips);

void shift_and_transpose(const ColumnShift& shift) { HWY_DYNAMIC_DISPATCH(shift_strips)(shift); }

}  // namespace echolux
#endif
