#include "datasets/augment/tiles.h"

#include "datasets/cache.h"
#include "scenes/texture.h"

namespace echolux {
namespace {

constexpr int side = Tile::side, stripe_px = 32;

/// Random values on a repeating grid of `cells`, joined smoothly.
float value_noise(int x, int y, int cells) {
    const int cell_px = side / cells;
    const auto corner = [&](int right, int down) {
        return Random(RandomKey(cells).with((x / cell_px + right) % cells).with((y / cell_px + down) % cells))
            .uniform();
    };
    const auto ease = [&](int at) {
        const float t = static_cast<float>(at % cell_px) / cell_px;
        return t * t * (3 - 2 * t);
    };
    return std::lerp(std::lerp(corner(0, 0), corner(1, 0), ease(x)), std::lerp(corner(0, 1), corner(1, 1), ease(x)),
                     ease(y));
}

float pattern_at(TilePattern pattern, int x, int y) {
    if (pattern == TilePattern::stripes) return x / stripe_px % 2;
    if (pattern == TilePattern::checks) return (x / stripe_px + y / stripe_px) % 2;
    if (pattern == TilePattern::spots) return std::clamp(30 * (value_noise(x, y, 16) - 0.62F), 0.0F, 1.0F);
    float sum = 0;
    for (int cells = 4; cells < side; cells *= 2)
        sum += value_noise(x, y, cells) / std::sqrt(static_cast<float>(cells));
    return sum;
}

float picture_at(const Texture& picture, int x, int y) {
    const int points = std::clamp(std::max(picture.texels().width(), picture.texels().height()) / side, 1, 4);
    float sum = 0;
    for (int j = 0; j < points; ++j) {
        for (int i = 0; i < points; ++i) {
            sum += luminance(picture.rgb({(x + (i + 0.5F) / points) / side, (y + (j + 0.5F) / points) / side}));
        }
    }
    return sum;
}

template <typename Shade>
Tile make_tile(Shade shade) {
    Image<float> level(side, side);
    for (int texel = 0; texel < side * side; ++texel) level[texel] = shade(texel % side, texel / side);
    const auto [darkest, brightest] = std::ranges::minmax(level.values());
    for (float& value : level.values())
        value = brightest > darkest ? 255 * (value - darkest) / (brightest - darkest) : 0;

    Tile tile{std::vector<int32_t>(2 * side * side)};
    for (int width = side; width > 0; width /= 2) {
        Image<float> coarser((width + 1) / 2, (width + 1) / 2);
        const auto byte = [&](int x, int y) {
            return static_cast<uint32_t>(std::lrint(level.at(x % width, y % width)));
        };
        for (int y = 0; y < width; ++y) {
            for (int x = 0; x < width; ++x) {
                tile.words[(width + y) * width + x] =
                    byte(x, y) | byte(x + 1, y) << 8 | byte(x, y + 1) << 16 | byte(x + 1, y + 1) << 24;
                coarser.at(x / 2, y / 2) += level.at(x, y) / 4;
            }
        }
        level = std::move(coarser);
    }
    return tile;
}

}  // namespace

std::shared_ptr<const Tile> Tile::of(TilePattern pattern) {
    if (pattern == TilePattern::plain) return nullptr;
    return table_cache().get(RandomKey(static_cast<int>(pattern)).with("pattern"),
                             [&] { return make_tile([&](int x, int y) { return pattern_at(pattern, x, y); }); });
}

std::shared_ptr<const Tile> Tile::of(const std::filesystem::path& picture) {
    std::error_code absent;  // then loading it says so
    const RandomKey version(last_write_time(picture, absent).time_since_epoch().count());
    return table_cache().get(version.with(picture.string()), [&] {
        const std::shared_ptr<const Texture> texture = Texture::load(picture);
        return make_tile([&](int x, int y) { return picture_at(*texture, x, y); });
    });
}

}  // namespace echolux
