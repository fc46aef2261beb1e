#include "scenes/texture.h"

#include "core/picture_file.h"

namespace echolux {
namespace {

constexpr uint8_t half_opaque = 128;

const std::array<float, 256> linear_from_code = [] {
    std::array<float, 256> table{};
    for (int code = 0; code < 256; ++code) table[code] = linear_from_srgb(code / 255.0F);
    return table;
}();

/// From 0 to 1, even for a model's NaN or infinity.
float wrap(float coordinate) {
    const float fraction = coordinate - std::floor(coordinate);
    return fraction > 0 ? fraction : 0;
}

}  // namespace

Texture::Texture(Image<Texel> texels)
    : texels_(std::move(texels)),
      has_cut_outs_(std::ranges::any_of(texels_.values(), [](const Texel& texel) { return texel[3] < half_opaque; })) {}

std::shared_ptr<const Texture> Texture::load(const std::filesystem::path& path) {
    return std::make_shared<Texture>(PictureFile(path).rgba8());
}

std::shared_ptr<const Texture> Texture::cut(const Texture* colors, const Texture& mask) {
    const Image<Texel>& other = (colors != nullptr ? *colors : mask).texels_;
    Image<Texel> texels(std::max(other.width(), mask.texels_.width()), std::max(other.height(), mask.texels_.height()));
    for (int y = 0; y < texels.height(); ++y) {
        for (int x = 0; x < texels.width(); ++x) {
            const auto from = [&](const Image<Texel>& image) {
                return image.at(x * image.width() / texels.width(), y * image.height() / texels.height());
            };
            texels.at(x, y) = colors != nullptr ? from(other) : Texel{255, 255, 255};
            texels.at(x, y)[3] = from(mask.texels_)[mask.has_cut_outs_ ? 3 : 1];
        }
    }
    return std::make_shared<Texture>(std::move(texels));
}

std::shared_ptr<const Texture> Texture::opaque() const {
    if (!has_cut_outs_) return shared_from_this();
    Image<Texel> texels = texels_;
    for (Texel& texel : texels.values()) texel[3] = 255;
    return std::make_shared<Texture>(std::move(texels));
}

Vec3 Texture::rgb(Vec2 uv) const {
    const int width = texels_.width(), height = texels_.height();
    // The centres of the texels run from 1 to the size, so that truncation rounds down.
    const float x = wrap(uv.x) * width + 0.5F, y = wrap(-uv.y) * height + 0.5F;
    const int right = static_cast<int>(x), below = static_cast<int>(y);
    const auto texel = [&](int column, int row) {
        const auto around = [](int at, int size) { return at < 0 ? size - 1 : at < size ? at : 0; };
        const Texel& code = texels_.at(around(column, width), around(row, height));
        return Vec3{linear_from_code[code[0]], linear_from_code[code[1]], linear_from_code[code[2]]};
    };
    const auto along = [&](int row) {
        return texel(right - 1, row) * (right + 1 - x) + texel(right, row) * (x - right);
    };
    return along(below - 1) * (below + 1 - y) + along(below) * (y - below);
}

void Texture::prefetch(Vec2 uv) const {
    const int x = std::min<int>(wrap(uv.x) * texels_.width(), texels_.width() - 1);
    const float y = wrap(-uv.y) * texels_.height() + 0.5F;  // as in rgb
    const int below = static_cast<int>(y);
    __builtin_prefetch(&texels_.at(x, std::max(below - 1, 0)));
    __builtin_prefetch(&texels_.at(x, std::min(below, texels_.height() - 1)));
}

bool Texture::is_cut_out(Vec2 uv) const {
    const int x = static_cast<int>(wrap(uv.x) * texels_.width()), y = static_cast<int>(wrap(-uv.y) * texels_.height());
    return texels_.at(x % texels_.width(), y % texels_.height())[3] < half_opaque;
}

}  // namespace echolux
