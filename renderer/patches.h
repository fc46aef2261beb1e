#pragma once

#include <functional>

#include "renderer/gather.h"
#include "renderer/glimpses.h"
#include "renderer/spectrum.h"

namespace echolux {

/// The weighted mean and spread of path lengths.
class PathMoments {
public:
    void add(float path_m, float weight) {
        if (weight_ == 0) first_m_ = path_m;
        weight_ += weight;
        sum_ += weight * (path_m - first_m_);
        squares_ += weight * square(path_m - first_m_);
    }
    float weight() const { return weight_; }
    float first_m() const { return first_m_; }
    float mean_m() const { return first_m_ + sum_ / weight_; }
    float spread_m() const { return std::sqrt(std::max(0.0F, squares_ / weight_ - square(sum_ / weight_))); }

private:
    float first_m_ = 0, weight_ = 0, sum_ = 0, squares_ = 0;
};

/// The glimpses of one pixel that lie close together on one object, facing the same way, in one lobe.
struct Patch {
    Lobes lobe;
    std::vector<const Glimpse*> glimpses;
    PathMoments range;  ///< weighted by response
    Vec3 position_sum, normal_sum;

    /// Sharp light of nearly one length.
    struct Echo {
        int bounces;  ///< between emitter and patch
        PathMoments path;
    };
    std::vector<Echo> echoes;

    float response() const { return range.weight(); }

    /// The glimpse nearest to its middle.
    const Glimpse& central() const;
};

/// The sharp light of one pixel.
struct PixelLight {
    int x = 0, y = 0;
    std::span<const Patch> patches;
    const Glimpses* glimpses = nullptr;
    std::span<const Glimpse> own_glimpses;
    float ray_weight = 0;
    Estimate sharp;
    float lost_energy = 0;  ///< after max_path_m

    float response() const {
        float sum = 0;
        for (const Patch& patch : patches) sum += patch.response();
        return sum;
    }
};

struct PixelRequest {
    int x, y, rays;
};

/// One row of an image of ray counts.
std::vector<PixelRequest> row_of_pixels(const Image<uint16_t>& rays, int y);

/// Sends rays through each pixel's square, and tells `receive` of each pixel in turn.
void sample_pixels(const Stage& stage, std::span<const PixelRequest> pixels, RandomKey key,
                   const std::function<void(const PixelLight&)>& receive);

/// Appends a patch's returns to the last pixel. The first of them carries its indirect light; that one's index is the
/// result.
size_t append_returns(const Stage& stage, const Patch& patch, Returns& returns);

/// Where paths for the indirect light of one glimpse start. Their lengths count from `origin_m`.
Launch launch_from(const Glimpse& glimpse, Lobes lobe, float origin_m);

}  // namespace echolux
