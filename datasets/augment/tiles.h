#pragma once

#include <memory>

#include "core/image.h"
#include "datasets/augment/augmentation.h"

namespace echolux {

/// A repeating grey picture that spans 0 to 255, at every level of detail.
struct Tile {
    static constexpr int levels = 9, side = 1 << (levels - 1);

    /// The level that is s texels wide starts at s * s. A word's bytes hold a texel and its neighbours to the right,
    /// below, and diagonally, so that one load serves an interpolation.
    std::vector<int32_t> words;

    /// Both are cached. A plain pattern has no tile.
    static std::shared_ptr<const Tile> of(TilePattern pattern);
    static std::shared_ptr<const Tile> of(const std::filesystem::path& picture);

    size_t bytes() const { return words.size() * sizeof(int32_t); }
};

}  // namespace echolux
