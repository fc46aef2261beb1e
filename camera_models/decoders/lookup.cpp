// Any code: the path whose channels, with ambient light and brightness taken out, lie nearest to the measured ones.
#include <numeric>

#include "camera_models/decoders/kinds.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "camera_models/decoders/lookup.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which compiles this file once for each instruction set.
#include "core/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace echolux::HWY_NAMESPACE {
namespace {

using namespace simd;

class CodeTable {
public:
    explicit CodeTable(const Camera& camera)
        : channels_(camera.channels.size()),
          span_m_(2 * camera.decoder.max_range_m),
          least_norm_(camera.decoder.min_amplitude_dn * std::sqrt(channels_ / 2.0)) {
        list_ambient(camera.coding);
        const double cycles = span_m_ * camera.coding.bandwidth_hz / speed_of_light_m_s;
        const int steps = static_cast<int>(std::clamp(512 * cycles, 4096.0, 262144.0));
        step_m_ = span_m_ / steps;
        codes_ = Image<float>(channels_, steps + 1);
        std::vector<float> norms;
        for (int step = 0; step <= steps; ++step) {
            for (size_t k = 0; k < channels_; ++k)
                codes_.at(k, step) = camera.coding.correlations[k].at(step * step_m_);
            norms.push_back(standardise(codes_.row(step)));
        }
        // The landmarks lie 0.07 rad apart, closer than any two lobes of a usable code. Where no light is seen, there
        // are none.
        const float least_light = 0.01F * std::ranges::max(norms);
        for (int step = 0; step <= steps; ++step) {
            if (norms[step] <= least_light) continue;
            if (landmarks_.empty() || step == steps || dot(codes_.row(step), codes_.row(landmarks_.back())) < 0.9975F)
                landmarks_.push_back(step);
        }
    }

    void find(const Image<float>& channels, std::span<float> path_m) const {
        constexpr size_t block = 4 * lanes;  // pixels that share each load of a landmark
        Image<float> by_channel(block, channels_), by_pixel(channels_, block);
        std::array<float, block> norms{}, nearest{};
        for (size_t start = 0; start < path_m.size(); start += block) {
            const size_t count = std::min(block, path_m.size() - start);
            for (size_t x = 0; x < count; ++x) {
                for (size_t k = 0; k < channels_; ++k) by_pixel.at(k, x) = channels.at(start + x, k);
                norms[x] = standardise(by_pixel.row(x));
                for (size_t k = 0; k < channels_; ++k) by_channel.at(x, k) = by_pixel.at(k, x);
            }
            find_landmarks(by_channel, nearest.data());
            for (size_t x = 0; x < count; ++x) {
                path_m[start + x] =
                    norms[x] > least_norm_ && !landmarks_.empty() ? refine(by_pixel.row(x), nearest[x]) : 0;
            }
        }
    }

private:
    /// Two taps cancel ambient light, but leave an offset that all channels share. Two channels can spare nothing.
    void list_ambient(const Coding& coding) {
        ambient_.resize(channels_);
        if (channels_ < 3) return;
        std::ranges::transform(coding.correlations, ambient_.begin(), &Correlation::ambient_weight);
        if (dot(ambient_.data(), ambient_.data()) < 1e-12) std::ranges::fill(ambient_, 1);
        const float norm = std::sqrt(dot(ambient_.data(), ambient_.data()));
        for (float& weight : ambient_) weight /= norm;
    }

    float dot(const float* a, const float* b) const { return std::inner_product(a, a + channels_, b, 0.0F); }

    /// Returns the length that the vector had without ambient light, or 0 if only rounding was left of it.
    float standardise(float* values) const {
        const float ambient = dot(values, ambient_.data());
        for (size_t k = 0; k < channels_; ++k) values[k] -= ambient * ambient_[k];
        const float norm = std::sqrt(dot(values, values));
        const bool is_lit = norm > 1e-6F * std::abs(ambient) && channels_ > 1;
        const float scale = is_lit ? 1 / norm : 0;
        for (size_t k = 0; k < channels_; ++k) values[k] *= scale;
        return is_lit ? norm : 0;
    }

    void find_landmarks(const Image<float>& by_channel, float* nearest) const {
        Floats best[4], best_score[4], score[4];
        for (size_t part = 0; part < 4; ++part) best[part] = all(0), best_score[part] = all(-2);
        for (size_t landmark = 0; landmark < landmarks_.size(); ++landmark) {
            const float* code = codes_.row(landmarks_[landmark]);
            for (Floats& part : score) part = all(0);
            for (size_t k = 0; k < channels_; ++k) {
                for (size_t part = 0; part < 4; ++part)
                    score[part] += all(code[k]) * hn::LoadU(floats, by_channel.row(k) + part * lanes);
            }
            for (size_t part = 0; part < 4; ++part) {
                best[part] = hn::IfThenElse(score[part] > best_score[part], all(landmark), best[part]);
                best_score[part] = hn::Max(score[part], best_score[part]);
            }
        }
        for (size_t part = 0; part < 4; ++part) hn::StoreU(best[part], floats, nearest + part * lanes);
    }

    /// The nearest point of the curve between the landmarks on either side: Newton's steps in a shrinking bracket.
    std::pair<double, float> slide(const float* pixel, size_t landmark) const {
        int low = landmarks_[landmark == 0 ? 0 : landmark - 1],
            high = landmarks_[std::min(landmark + 1, landmarks_.size() - 1)];
        for (int step = landmarks_[landmark]; low < high;) {
            step = std::clamp(step, low, high - 1);
            const float *from = codes_.row(step), *to = codes_.row(step + 1);
            float along = 0, length2 = 1e-20F;
            for (size_t k = 0; k < channels_; ++k) {
                along += (pixel[k] - (from[k] + to[k]) / 2) * (to[k] - from[k]);
                length2 += square(to[k] - from[k]);
            }
            const float share = 0.5F + along / length2;
            if (share >= 0 && share <= 1)
                return {step + static_cast<double>(share), std::lerp(dot(pixel, from), dot(pixel, to), share)};
            (share < 0 ? high : low) = share < 0 ? step : step + 1;
            step += static_cast<int>(std::floor(std::clamp(share, -1e6F, 1e6F)));
        }
        return {low, dot(pixel, codes_.row(low))};
    }

    float refine(const float* pixel, size_t landmark) const {
        auto found = slide(pixel, landmark);
        const size_t last = landmarks_.size() - 1;
        if (landmark == 0 || landmark == last) {  // the code repeats, so its two ends are neighbours
            const auto other = slide(pixel, last - landmark);
            const bool is_stuck = found.first == landmarks_[landmark],
                       other_moved = other.first != landmarks_[last - landmark];
            if (is_stuck && other_moved && other.second > found.second - 1e-5F) found = other;
        }
        return std::max(found.first * step_m_, 1e-9);
    }

    size_t channels_;
    double span_m_, step_m_ = 0;
    float least_norm_;
    std::vector<float> ambient_;
    Image<float> codes_;  ///< a row for each step of path
    std::vector<int> landmarks_;
};

PathFinder make_finder(const Camera& camera) {
    return [table = CodeTable(camera)](const Image<float>& channels, std::span<float> path_m) {
        table.find(channels, path_m);
    };
}

}  // namespace
}  // namespace echolux::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace echolux {

HWY_EXPORT(make_finder);

PathFinder make_lookup_finder(const Camera& camera) { return HWY_DYNAMIC_DISPATCH(make_finder)(camera); }

}  // namespace echolux
#endif
