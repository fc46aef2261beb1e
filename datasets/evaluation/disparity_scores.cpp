#include "datasets/evaluation/disparity_scores.h"

#include <algorithm>
#include <cmath>

#include "core/constants.h"
#include "core/error.h"

namespace echolux {
namespace {

constexpr double bad_errors_px[] = {0.07, 0.03, 0.01};
constexpr float max_bump_px = 0.05F, min_jump_px = 0.1F;

/// Scharr's derivative along x or y. The edge, which has none, is NaN.
Image<float> scharr(const Image<float>& image, bool along_x) {
    Image<float> slope(image.width(), image.height());
    std::ranges::fill(slope.values(), NAN);
    const ptrdiff_t along = along_x ? 1 : image.width(), across = along_x ? image.width() : 1;
    for (int y = 1; y + 1 < image.height(); ++y) {
        for (int x = 1; x + 1 < image.width(); ++x) {
            const auto step = [&](const float* at) { return at[along] - at[-along]; };
            const float* at = &image.at(x, y);
            slope.at(x, y) = (3 * step(at - across) + 10 * step(at) + 3 * step(at + across)) / 16;
        }
    }
    return slope;
}

/// The norm of the second derivatives.
Image<float> curvature(const Image<float>& image) {
    const Image<float> along_x = scharr(image, true), xy = scharr(along_x, false),
                       yy = scharr(scharr(image, false), false);
    Image<float> norm = scharr(along_x, true);
    for (size_t pixel = 0; pixel < norm.pixel_count(); ++pixel)
        norm[pixel] = std::sqrt(square(norm[pixel]) + 2 * square(xy[pixel]) + square(yy[pixel]));
    return norm;
}

}  // namespace

DisparityScores score_disparity(const Image<float>& predicted_px, const Image<float>& true_px, int border_px) {
    if (predicted_px.width() != true_px.width() || predicted_px.values().size() != true_px.values().size())
        reject("the prediction and the truth differ in size");
    Image<float> error_px = predicted_px;
    std::ranges::transform(predicted_px.values(), true_px.values(), error_px.row(0), std::minus());
    const Image<float> bumps = curvature(error_px), jumps = curvature(true_px);
    std::vector<float> sizes_px;
    double pixels = 0, squares = 0, bumpiness = 0, smooth_pixels = 0;
    for (int y = border_px; y < true_px.height() - border_px; ++y) {
        for (int x = border_px; x < true_px.width() - border_px; ++x) {
            pixels += std::isfinite(true_px.at(x, y));
            if (!std::isfinite(error_px.at(x, y))) continue;
            sizes_px.push_back(std::abs(error_px.at(x, y)));
            squares += square<double>(error_px.at(x, y));
            if (!(jumps.at(x, y) < min_jump_px) || !std::isfinite(bumps.at(x, y))) continue;
            bumpiness += std::min(bumps.at(x, y), max_bump_px);
            smooth_pixels += 1;
        }
    }
    const auto bad = [&](double limit_px) {
        return 100 * (1 - std::ranges::count_if(sizes_px, [&](float size_px) { return size_px <= limit_px; }) / pixels);
    };
    const auto quartile = sizes_px.begin() + sizes_px.size() / 4;
    std::ranges::nth_element(sizes_px, quartile);
    return {
        static_cast<uint64_t>(pixels),
        {sizes_px.size() / pixels, bad(bad_errors_px[0]), bad(bad_errors_px[1]), bad(bad_errors_px[2]),
         100 * squares / sizes_px.size(), sizes_px.empty() ? NAN : 100 * *quartile, 100 * bumpiness / smooth_pixels}};
}

}  // namespace echolux
