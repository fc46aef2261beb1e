#pragma once

#include <span>

#include "datasets/augment/tiles.h"
#include "datasets/views/pixel_rays.h"
#include "datasets/views/prepared_view.h"

namespace echolux {

/// One object's texture: a tile, projected along whichever axis of its own frame the surface faces most.
struct Coat {
    float dark_scale = 1, light_scale = 1;  ///< of the albedo, where the tile is 0 and 255
    const Tile* tile = nullptr;             ///< without one, all is `dark_scale`
    Transform texels_from_camera;
};

/// A coat for each object of a view.
struct Wardrobe {
    static Wardrobe draw(const TextureOptions& options, const Truth& truth, RandomKey key);

    std::vector<std::shared_ptr<const Tile>> tiles;
    std::vector<Coat> coats;  ///< object n wears `coats[n]`
};

/// What a picture shows: each pixel's point lies at its range along its ray.
struct Subject {
    const PixelRays& rays;
    const Labels& labels;
    double footprint_rad;  ///< over which a pixel averages
};

/// The factor on each pixel's light, of which the albedo scales `diffuse_share`, or all if that is empty. No albedo is
/// raised past 1.
Image<float> paint(const Subject& subject, const Image<float>& diffuse_share, std::span<const Coat> coats);

}  // namespace echolux
