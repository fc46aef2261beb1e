#include "datasets/views/resampler.h"

#include "datasets/cache.h"
#include "datasets/truth.h"
#include "datasets/views/pixel_rays.h"

namespace echolux {
namespace {

constexpr float same_place_px = 2e-3F;

/// The weights, along one axis, of the source pixels from `first` on.
struct Kernel {
    int first = 0;
    std::vector<float> weights;

    /// Interpolates linearly at points spread over the footprint. That keeps its centre exact, and with it the range
    /// of a tilted surface.
    void place(float centre_px, float footprint_px, int size_px) {
        if (std::abs(centre_px - std::round(centre_px)) < same_place_px) centre_px = std::round(centre_px);
        footprint_px = std::min(2.0F * size_px, footprint_px);  // which covers the image from anywhere in it
        const int points = std::max(1, static_cast<int>(std::ceil(footprint_px - 0.25F)));
        const auto point = [&](int index) {
            return std::clamp(centre_px + ((index + 0.5F) / points - 0.5F) * footprint_px, 0.0F, size_px - 1.0F);
        };
        first = static_cast<int>(point(0));
        weights.assign(static_cast<int>(point(points - 1)) - first + 2, 0);
        for (int index = 0; index < points; ++index) {
            const int left = static_cast<int>(point(index));
            weights[left - first] += (left + 1 - point(index)) / points;
            weights[left - first + 1] += (point(index) - left) / points;
        }
        if (weights.back() == 0) weights.pop_back();
    }
};

}  // namespace

size_t nearest_pixel(const Lens& lens, Vec2 point_px) {
    return std::clamp<long>(std::lrint(point_px.y), 0, lens.height - 1) * lens.width +
           std::clamp<long>(std::lrint(point_px.x), 0, lens.width - 1);
}

bool sees(const Lens& lens, Vec3d ray) {
    const Vec2 at = lens.project(ray);
    constexpr float edge_px = 0.5F + same_place_px;
    const bool in_frame =
        at.x >= -edge_px && at.x <= lens.width - 1 + edge_px && at.y >= -edge_px && at.y <= lens.height - 1 + edge_px;
    // Far outside the field, the distortion's polynomial folds rays back into the frame.
    return in_frame && length(lens.ray(at.x, at.y) - ray) < 1e-3;
}

std::shared_ptr<const Resampler> Resampler::between(const Lens& from, const Lens& to) {
    const RandomKey key = with_lens(with_lens(RandomKey(0).with("resampler"), from), to);
    return table_cache().get(key, [&] { return Resampler(from, to); });
}

Resampler::Resampler(const Lens& from, const Lens& to)
    : from_(from), to_(to), rows_(to.height), nearest_(to.width, to.height) {
    parallel_for(to.height, [&](int y) { plan_row(y); });
}

void Resampler::plan_row(int y) {
    Row& row = rows_[y];
    Kernel across, down;
    const auto source_of = [&](double x_px, double y_px) { return from_.project(to_.ray(x_px, y_px)); };
    for (int x = 0; x < to_.width; ++x) {
        nearest_.at(x, y) = outside;
        if (sees(from_, to_.ray(x, y))) {
            const Vec2 centre = source_of(x, y);
            across.place(centre.x, 4 * std::abs(source_of(x + 0.25, y).x - centre.x), from_.width);
            down.place(centre.y, 4 * std::abs(source_of(x, y + 0.25).y - centre.y), from_.height);
            for (size_t j = 0; j < down.weights.size(); ++j) {
                for (size_t i = 0; i < across.weights.size(); ++i) {
                    const uint32_t pixel = (down.first + j) * from_.width + across.first + i;
                    row.taps.push_back({pixel, down.weights[j] * across.weights[i]});
                }
            }
            nearest_.at(x, y) = nearest_pixel(from_, centre);
        }
        row.first.push_back(row.taps.size());
    }
}

template <typename T>
Image<T> Resampler::nearest(const Image<T>& source) const {
    auto picked = Image<T>::unset(to_.width, to_.height);
    std::ranges::transform(nearest_.values(), picked.values().begin(),
                           [&](uint32_t pixel) { return pixel == outside ? T{} : source[pixel]; });
    return picked;
}

Labels Resampler::labels(const Labels& source) const {
    Labels labels = map_labels(source, [&](const auto& image) { return nearest(image); });
    const auto old_rays = pixel_rays(from_), new_rays = pixel_rays(to_);
    parallel_for(to_.height, [&](size_t y) {
        for (size_t pixel = y * to_.width; pixel < (y + 1) * to_.width; ++pixel) {
            if (labels.range_m[pixel] == 0) continue;
            const Vec3 normal = labels.normal[pixel];
            const float stretch = dot(normal, (*old_rays)[nearest_[pixel]]) / dot(normal, (*new_rays)[pixel]);
            if (stretch > 0.8F && stretch < 1.25F) labels.range_m[pixel] *= stretch;  // else the plane is edge on
        }
    });
    return labels;
}

Image<Vec2> Resampler::flow(const Image<Vec2>& source_px) const {
    Image<Vec2> flow_px = nearest(source_px);
    parallel_for(to_.height, [&](int y) {
        for (int x = 0; x < to_.width; ++x) {
            Vec2& shift = flow_px.at(x, y);
            if (shift == Vec2{}) continue;
            const Vec2 start = from_.project(to_.ray(x, y));
            const Vec2 end = to_.project(from_.ray(start.x + shift.x, start.y + shift.y));
            shift = {end.x - x, end.y - y};
        }
    });
    return flow_px;
}

double Resampler::share_outside() const {
    return static_cast<double>(std::ranges::count(nearest_.values(), outside)) / static_cast<double>(to_.pixel_count());
}

size_t Resampler::bytes() const {
    size_t total = 2 * memory_of(nearest_);
    for (const Row& row : rows_) total += row.taps.capacity() * sizeof(Tap);
    return total;
}

}  // namespace echolux
