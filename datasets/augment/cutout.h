#pragma once

#include <optional>

#include "datasets/augment/textured_view.h"

namespace echolux {

/// An object cut out of another view, to be laid in front of this one. Where it would lie behind something, it is
/// shrunk about the lens: its picture stays, while its phase and brightness become those of the nearer object.
class Cutout {
public:
    /// None if `textured`, the donor, shows no whole object that fits in front of the view.
    static std::optional<Cutout> choose(const Camera& camera, const PreparedView& view, const TexturedView& textured,
                                        Random random);

    /// One of the donor's signals, in the camera's lens, as the shrunk object gives it; 0 beside the object.
    Signal cut(const Camera& camera, Signal signal) const;
    void lay_over(Truth& truth) const;

    uint32_t donor_object = 0;
    float scale = 1;
    Image<float> coverage;  ///< 1 on the object and 0 beside it, in the camera's lens
    Truth object;           ///< the object alone, as the view's next one
};

/// Sets these planes of `behind` to `front` plus what it leaves uncovered.
void composite(const Signal& front, const Image<float>& coverage, std::span<const int> planes, Signal& behind);

}  // namespace echolux
