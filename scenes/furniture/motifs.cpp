#include "scenes/furniture/motifs.h"

#include <atomic>

namespace echolux {
namespace {

constexpr int side_px = 256, variant_count = 8;

/// A point of the picture, from 0 to 1 each way, and the variant's random numbers.
struct Spot {
    float u, v;
    RandomKey key;
    int variant;

    /// A number from 0 to 1 that is fixed for each cell.
    float cell(int column, int row = 0) const { return unit_float(key.with(column * 65536 + row).bits() >> 32); }

    /// Smooth noise from 0 to 1 on a lattice that wraps, so that the picture tiles.
    float noise(int columns, int rows) const {
        const auto ease = [](float t) { return t * t * (3 - 2 * t); };
        const int left = u * columns, top = v * rows;
        const auto along = [&](int row) {
            return std::lerp(cell(left, row % rows + rows), cell((left + 1) % columns, row % rows + rows),
                             ease(u * columns - left));
        };
        return std::lerp(along(top), along(top + 1), ease(v * rows - top));
    }

    float cloud(int cells) const {
        return (4 * noise(cells, cells) + 2 * noise(2 * cells, 2 * cells) + noise(4 * cells, 4 * cells)) / 7;
    }
};

Vec3 grey(float value) { return {value, value, value}; }
float fraction(float value) { return value - std::floor(value); }

/// Blocks in rows, each row shifted by `stagger` blocks from the last. Gives a block's own number, or -1 in a joint.
float block(const Spot& at, int columns, int rows, float stagger, float joint_px) {
    const int row = at.v * rows;
    const float along = at.u * columns + stagger * row;
    const bool in_joint =
        fraction(along) * side_px < joint_px * columns || fraction(at.v * rows) * side_px < joint_px * rows;
    return in_joint ? -1 : at.cell(static_cast<int>(along) % columns, row + 1000);
}

Vec3 plaster(const Spot& at) { return grey(0.96F + 0.04F * at.cloud(6)); }
Vec3 grain(const Spot& at) { return grey(0.8F + 0.12F * at.noise(2, 24) + 0.08F * at.noise(5, 96)); }
Vec3 weave(const Spot& at) { return grey(0.86F + 0.04F * at.cloud(4) + 0.1F * at.noise(64, 64)); }

Vec3 planks(const Spot& at) {
    const float plank = block(at, 1 + at.variant % 2, 10 + at.variant / 2 * 2, 0.37F, 1);
    return grey(plank < 0 ? 0.62F : 0.72F + 0.16F * plank + 0.12F * at.noise(4, 128));
}

Vec3 tiles(const Spot& at) {
    const int count = 4 + at.variant / 4 * 2;
    const float tile = block(at, count, count, at.variant % 4 == 1 ? 0.5F : 0, 1.5F);
    const bool dark = at.variant == 7 && (static_cast<int>(at.u * count) + static_cast<int>(at.v * count)) % 2 == 1;
    return grey(tile < 0 ? 0.6F : (dark ? 0.3F : 0.88F) + 0.06F * tile + 0.06F * at.cloud(8));
}

Vec3 bricks(const Spot& at) {
    const float brick = block(at, 5, 16, 0.5F, 2);
    return grey(brick < 0 ? 0.55F : 0.72F + 0.2F * brick + 0.08F * at.cloud(16));
}

Vec3 stripes(const Spot& at) {
    const auto band = [&](float along) {
        return fraction(along * (3 + at.variant)) < 0.2F + 0.4F * at.cell(0) ? 0.16F : 0;
    };
    return weave(at) - grey(band(at.u) + (at.variant % 3 == 0 ? band(at.v) : 0));
}

Vec3 marble(const Spot& at) {
    const float vein = std::abs(std::sin(pi_f * (2 * at.u + at.v + 3 * at.cloud(3))));
    return grey(0.75F + 0.2F * std::sqrt(std::sqrt(vein)) + 0.05F * at.noise(64, 64));
}

Vec3 medallion(const Spot& at) {
    const float across = std::abs(at.u - 0.5F), down = std::abs(at.v - 0.5F);
    const float distance = at.variant % 2 == 0 ? across + down : std::max(across, down);
    return weave(at) * (0.6F + 0.4F * at.cell(static_cast<int>(distance * 14)));
}

Vec3 art(const Spot& at) {
    const int field = at.variant % 2 == 0 ? 7 * at.cloud(2) : 5 * at.v + 2 * at.noise(4, 2);
    return srgb_from_hsv(360 * at.cell(-1) + 130 * at.cell(field, 1), 0.15 + 0.6 * at.cell(field, 2),
                         0.35 + 0.65 * at.cell(field, 3));
}

Vec3 spines(const Spot& at) {
    const int book = at.u * 32;
    return srgb_from_hsv(360 * at.cell(book, 1), 0.7 * at.cell(book, 2), 0.25 + 0.65 * at.cell(book, 3));
}

/// In the order of `Motif`.
constexpr Vec3 (*painters[])(const Spot&) = {nullptr, plaster, grain,  planks,    tiles, weave,
                                             stripes, marble,  bricks, medallion, art,   spines};

Texture paint(size_t motif, int variant) {
    const RandomKey key = RandomKey(motif).with(variant);
    auto texels = Image<Texture::Texel>::unset(side_px, side_px);
    for (int y = 0; y < side_px; ++y) {
        for (int x = 0; x < side_px; ++x) {
            const Vec3 srgb = painters[motif]({(x + 0.5F) / side_px, (y + 0.5F) / side_px, key, variant});
            const auto code = [](float value) { return static_cast<uint8_t>(std::clamp(value, 0.0F, 1.0F) * 255); };
            texels.at(x, y) = {code(srgb.x), code(srgb.y), code(srgb.z), 255};
        }
    }
    return Texture(std::move(texels));
}

}  // namespace

std::shared_ptr<const Texture> motif_texture(Motif motif, Dice& dice) {
    if (motif == Motif::none) return nullptr;
    // Kept for good and set without a lock, which a fork could leave held.
    static std::atomic<const Texture*> painted[std::size(painters)][variant_count];
    const int variant = dice.count(0, variant_count - 1);
    std::atomic<const Texture*>& slot = painted[static_cast<size_t>(motif)][variant];
    if (slot == nullptr) {
        const Texture *fresh = new Texture(paint(static_cast<size_t>(motif), variant)), *none = nullptr;
        if (!slot.compare_exchange_strong(none, fresh)) delete fresh;
    }
    return {slot.load(), [](const Texture*) {}};
}

Vec3 srgb_from_hsv(double hue_deg, double saturation, double value) {
    const auto channel = [&](double sixths) {
        const double k = std::fmod(sixths + hue_deg / 60, 6);
        return static_cast<float>(value * (1 - saturation * std::clamp(std::min(k, 4 - k), 0.0, 1.0)));
    };
    return {channel(5), channel(3), channel(1)};
}

}  // namespace echolux
