#pragma once

#include "datasets/augment/augmentation.h"
#include "datasets/views/prepared_view.h"

namespace echolux {

/// A crop and flips.
struct Framing {
    /// Throws an InputError if the crop is larger than the lens.
    static Framing draw(const Augmentation& augmentation, const Lens& lens, RandomKey key);
    /// From the view's images to the camera's.
    static Framing without_margin(const PreparedView& view);

    bool changes_nothing() const { return width == source_width && height == source_height && !flip_x && !flip_y; }

    /// For one or more planes of the source's size, or none.
    template <typename T>
    Image<T> apply(std::span<const T> source) const {
        if (source.empty()) return {};
        auto framed = Image<T>::unset(width, height, source.size() / source_width / source_height);
        copy(source, framed.values());
        return framed;
    }
    template <typename T>
    void copy(std::span<const T> source, std::span<T> framed) const {
        for (size_t line = 0; line < framed.size() / width; ++line) {
            const size_t y = line % height, row = line / height * source_height + top + (flip_y ? height - 1 - y : y);
            const std::span<const T> kept = source.subspan(row * source_width + left, width);
            flip_x ? std::copy(kept.rbegin(), kept.rend(), &framed[line * width])
                   : std::copy(kept.begin(), kept.end(), &framed[line * width]);
        }
    }
    Lens apply(Lens lens) const;
    Truth apply(const Truth& truth) const;
    /// Also turns the vectors.
    Image<Vec2> apply_to_flow(const Image<Vec2>& flow_px) const;

    /// A point or a direction in the camera frame, as the flipped picture shows it.
    template <typename T>
    Vector3<T> mirror(Vector3<T> v) const {
        return {flip_x ? -v.x : v.x, flip_y ? -v.y : v.y, v.z};
    }
    /// The same for a rotation's vector, which a mirror reverses.
    Vec3d mirror_spin(Vec3d spin) const { return flip_x == flip_y ? mirror(spin) : -mirror(spin); }

    int source_width = 0, source_height = 0;
    int left = 0, top = 0, width = 0, height = 0;
    bool flip_x = false, flip_y = false;
};

}  // namespace echolux
