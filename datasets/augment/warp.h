#pragma once

#include <limits>
#include <span>

#include "datasets/augment/motion.h"

namespace echolux {

/// For each pixel at some instant: where its surface was seen at the reference instant, and how its light has changed.
class WarpMap {
public:
    enum Plane { range_m, source_x_px, source_y_px, extra_path_m, gain, plane_count };
    /// The range of a pixel on which nothing has landed. It keeps that range when it is filled.
    static constexpr float empty = std::numeric_limits<float>::max();
    /// Whole vectors are stored wherever one lane lands, so each plane has room before and after it.
    static constexpr int padding = 80;

    WarpMap(int width, int height)
        : width_(width), height_(height), values_(Image<float>::unset(width * height + 2 * padding, plane_count)) {
        std::fill_n(values_.row(range_m), values_.width(), empty);
    }

    int width() const { return width_; }
    int height() const { return height_; }
    float* operator[](Plane plane) { return values_.row(plane) + padding; }
    const float* operator[](Plane plane) const { return values_.row(plane) + padding; }
    SignalChange change() const {
        const size_t pixels = static_cast<size_t>(width_) * height_;
        return {.extra_path_m = {(*this)[extra_path_m], pixels}, .gain = {(*this)[gain], pixels}};
    }

private:
    int width_, height_;
    Image<float> values_;
};

/// Moves every surfel and projects it through `lens`. The nearest to land on a pixel wins.
WarpMap land_surfels(const Surfels& surfels, std::span<const Pose> poses, Vec3d emitter_m, const Lens& lens);

/// What a pixel that nothing landed on takes from the background beside it.
enum class Filling { same_light, same_flow };

/// Closes the cracks that rounding leaves in a surface, and fills what has come out from behind others.
void fill_gaps(WarpMap& map, Filling filling);

/// Sets these planes of `warped` to those of `source`, interpolated at the map's positions.
void warp_planes(const WarpMap& map, const Image<float>& source, std::span<const int> planes, Image<float>& warped);

inline Image<float> warp_image(const WarpMap& map, const Image<float>& source) {
    auto warped = Image<float>::unset(map.width(), map.height());
    warp_planes(map, source, std::array{0}, warped);
    return warped;
}

/// The columns of row `y` that are empty or might be cracks.
void find_gaps(const WarpMap& map, int y, std::vector<int>& columns);

/// A crack's pixel is farther than those on both its sides by more than this factor.
inline constexpr float crack_depth = 1.03F;

}  // namespace echolux
