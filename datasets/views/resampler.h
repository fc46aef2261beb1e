#pragma once

#include <memory>
#include <vector>

#include "core/parallel.h"
#include "core/transient.h"

namespace echolux {

/// Carries images from one lens to another that stands in the same place. Outside the first one's field they are 0.
class Resampler {
public:
    /// Cached.
    static std::shared_ptr<const Resampler> between(const Lens& from, const Lens& to);
    Resampler(const Lens& from, const Lens& to);

    /// The mean over each new pixel's footprint, for quantities that are linear in the light.
    template <typename T>
    Image<T> blend(const Image<T>& source) const {
        auto blended = Image<T>::unset(to_.width, to_.height, source.planes());
        parallel_for(rows_.size(), [&](int y) {
            for (int plane = 0; plane < source.planes(); ++plane) {
                blend_row(rows_[y], source.row(0, plane), blended.row(y, plane));
            }
        });
        return blended;
    }
    /// Never averaged: each new ray meets the plane of the nearest stored pixel.
    Labels labels(const Labels& source) const;
    Image<Vec2> flow(const Image<Vec2>& source_px) const;

    /// The share of the new pixels that lie outside the field.
    double share_outside() const;
    size_t bytes() const;

private:
    static constexpr uint32_t outside = UINT32_MAX;

    struct Tap {
        uint32_t pixel;
        float weight;
    };
    struct Row {
        std::vector<uint32_t> first{0};  ///< pixel x has the taps from first[x] up to first[x + 1]
        std::vector<Tap> taps;
    };

    void plan_row(int y);
    template <typename T>
    Image<T> nearest(const Image<T>& source) const;
    template <typename T>
    static void blend_row(const Row& row, const T* source, T* blended) {
        for (size_t x = 0; x + 1 < row.first.size(); ++x) {
            T sum{};
            for (size_t t = row.first[x]; t < row.first[x + 1]; ++t)
                sum += source[row.taps[t].pixel] * row.taps[t].weight;
            blended[x] = sum;
        }
    }

    Lens from_, to_;
    std::vector<Row> rows_;
    Image<uint32_t> nearest_;
};

/// The index of the pixel nearest to a point of the image.
size_t nearest_pixel(const Lens& lens, Vec2 point_px);

/// Whether the lens sees that direction.
bool sees(const Lens& lens, Vec3d ray);

}  // namespace echolux
