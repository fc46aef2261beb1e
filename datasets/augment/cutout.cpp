#include "datasets/augment/cutout.h"

#include "core/error.h"

namespace echolux {
namespace {

constexpr float clearance = 0.9F;  ///< the object's range, at most, as a share of what is behind it
constexpr float nearest_range_m = 0.5F;
constexpr int border_px = 2, attempts = 8;

/// The object's pixels but for its outline, which has the donor's background mixed in.
Image<float> inner_pixels(const PreparedView& donor, const Silhouette& shape) {
    Image<float> inner(donor.lens.width, donor.lens.height);
    const auto is_object = [&](int x, int y) { return donor.truth.labels.object.at(x, y) == shape.object; };
    for (int y = shape.top; y <= shape.bottom; ++y) {
        for (int x = shape.left; x <= shape.right; ++x) {
            const bool inside = is_object(x, y) && is_object(x - 1, y) && is_object(x + 1, y) && is_object(x, y - 1) &&
                                is_object(x, y + 1);
            inner.at(x - donor.margin_px, y - donor.margin_px) = inside ? 1 : 0;
        }
    }
    return inner;
}

/// The scale that brings the covered pixels in front of the view, if that leaves them far enough from the lens.
std::optional<float> scale_to_front(const Image<float>& coverage, const PreparedView& view, const PreparedView& donor) {
    const auto range_m = [](const PreparedView& of, int x, int y) {
        return of.truth.labels.range_m.at(x + of.margin_px, y + of.margin_px);
    };
    float scale = 1, nearest_m = INFINITY;
    for (int y = 0; y < coverage.height(); ++y) {
        for (int x = 0; x < coverage.width(); ++x) {
            if (coverage.at(x, y) == 0) continue;
            nearest_m = std::min(nearest_m, range_m(donor, x, y));
            if (range_m(view, x, y) > 0)
                scale = std::min(scale, clearance * range_m(view, x, y) / range_m(donor, x, y));
        }
    }
    if (std::isinf(nearest_m) || (scale < 1 && scale * nearest_m < nearest_range_m)) return std::nullopt;
    return scale;
}

template <typename T>
void paste(const Image<T>& front, const Image<float>& coverage, Image<T>& behind) {
    for (size_t pixel = 0; pixel < behind.pixel_count(); ++pixel) {
        if (coverage[pixel] != 0) behind[pixel] = front.empty() ? T{} : front[pixel];
    }
}

}  // namespace

std::optional<Cutout> Cutout::choose(const Camera& camera, const PreparedView& view, const TexturedView& textured,
                                     Random random) {
    const PreparedView& donor = textured.view();
    if (donor.lens != view.lens) reject("a foreground object needs transients of one lens, or a camera with its own");
    const int edge_px = donor.margin_px + border_px;
    std::vector<Silhouette> whole = donor.movable;
    std::erase_if(whole, [&](const Silhouette& shape) {
        const Lens& wide = donor.truth.lens;
        return std::min(shape.left, shape.top) < edge_px || shape.right >= wide.width - edge_px ||
               shape.bottom >= wide.height - edge_px;
    });
    for (int attempt = 0; attempt < attempts && !whole.empty(); ++attempt) {
        const Silhouette& shape = whole[random.below(whole.size())];
        Cutout cutout;
        cutout.coverage = inner_pixels(donor, shape);
        const std::optional<float> scale = scale_to_front(cutout.coverage, view, donor);
        if (!scale || (*scale < 1 && camera.coding.is_sharp())) continue;  // a sharp code follows only small shifts

        cutout.donor_object = shape.object;
        cutout.scale = *scale;
        Truth& object = cutout.object = *textured.truth();
        ObjectLabel label = donor.truth.objects[shape.object - 1];
        label.world_from_box = view.truth.world_from_camera * Transform::scaling(Vec3d{1, 1, 1} * *scale) *
                               donor.truth.world_from_camera.inverse() * label.world_from_box;
        object.world_from_camera = view.truth.world_from_camera;
        object.objects = view.truth.objects;
        object.objects.push_back(label);
        for (size_t pixel = 0; pixel < cutout.coverage.pixel_count(); ++pixel) {
            object.labels.range_m[pixel] *= *scale * cutout.coverage[pixel];
            object.labels.object[pixel] = cutout.coverage[pixel] == 0 ? 0 : object.objects.size();
        }
        return cutout;
    }
    return std::nullopt;
}

Signal Cutout::cut(const Camera& camera, Signal signal) const {
    std::vector<float> extra_path_m, gain;
    for (size_t pixel = 0; pixel < coverage.pixel_count(); ++pixel) {
        extra_path_m.push_back(2 * object.labels.range_m[pixel] * (1 - 1 / scale));
        gain.push_back(coverage[pixel] / square(scale));
    }
    change_signal(camera, {extra_path_m, gain, coverage.values()}, signal);
    return signal;
}

void Cutout::lay_over(Truth& truth) const {
    truth.objects = object.objects;
    paste(object.labels.range_m, coverage, truth.labels.range_m);
    paste(object.labels.normal, coverage, truth.labels.normal);
    paste(object.labels.albedo, coverage, truth.labels.albedo);
    paste(object.labels.object, coverage, truth.labels.object);
    paste(object.labels.emitter_shadow, coverage, truth.labels.emitter_shadow);
    paste(object.labels.specular, coverage, truth.labels.specular);
    paste(object.rgb, coverage, truth.rgb);
}

void composite(const Signal& front, const Image<float>& coverage, std::span<const int> planes, Signal& behind) {
    for (const int plane : planes) {
        const float *over = front.row(0, plane), *cover = coverage.row(0);
        float* under = behind.row(0, plane);
        for (size_t pixel = 0; pixel < behind.pixel_count(); ++pixel)
            under[pixel] = over[pixel] + (1 - cover[pixel]) * under[pixel];
    }
}

}  // namespace echolux
