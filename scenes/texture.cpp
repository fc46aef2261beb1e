#include "scenes/texture.h"

#include <stb_image.h>

#include <climits>

#include "core/error.h"
#include "scenes/files.h"

namespace echolux {
namespace {

constexpr int max_texture_side_px = 16384;
constexpr uint8_t half_opaque = 128;

const std::array<float, 256> linear_from_code = [] {
    std::array<float, 256> table{};
    for (int code = 0; code < 256; ++code) table[code] = linear_from_srgb(code / 255.0F);
    return table;
}();

float wrap(float coordinate) { return coordinate - std::floor(coordinate); }

template <typename Pixel, typename Decode>
Image<Pixel> decode_picture(std::span<const uint8_t> bytes, const std::string& name, int channels, Decode decode) {
    const int size = std::min<size_t>(bytes.size(), INT_MAX);
    int width = 0, height = 0;
    if (stbi_info_from_memory(bytes.data(), size, &width, &height, nullptr) != 0 &&
        std::max(width, height) > max_texture_side_px) {
        reject("{}: pictures are limited to {} pixels a side", name, max_texture_side_px);
    }
    const std::unique_ptr<void, decltype(&stbi_image_free)> pixels(
        decode(bytes.data(), size, &width, &height, nullptr, channels), stbi_image_free);
    if (!pixels) reject("{}: cannot be read as a PNG, JPEG, TGA, BMP or HDR picture: {}", name, stbi_failure_reason());
    auto image = Image<Pixel>::unset(width, height);
    std::copy_n(static_cast<const Pixel*>(pixels.get()), image.pixel_count(), image.row(0));
    return image;
}

}  // namespace

Texture::Texture(Image<Texel> texels)
    : texels_(std::move(texels)),
      has_cut_outs_(std::ranges::any_of(texels_.values(), [](const Texel& texel) { return texel[3] < half_opaque; })) {}

std::shared_ptr<const Texture> Texture::load(const std::filesystem::path& path) {
    return decode(read_bytes(path), path.string());
}

std::shared_ptr<const Texture> Texture::decode(std::span<const uint8_t> bytes, const std::string& name) {
    return std::make_shared<Texture>(decode_picture<Texel>(bytes, name, 4, stbi_load_from_memory));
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
    const int below = static_cast<int>(wrap(-uv.y) * texels_.height() + 0.5F);
    __builtin_prefetch(&texels_.at(x, std::max(below - 1, 0)));
    __builtin_prefetch(&texels_.at(x, std::min(below, texels_.height() - 1)));
}

bool Texture::is_cut_out(Vec2 uv) const {
    const int x = static_cast<int>(wrap(uv.x) * texels_.width()), y = static_cast<int>(wrap(-uv.y) * texels_.height());
    return texels_.at(x % texels_.width(), y % texels_.height())[3] < half_opaque;
}

Image<Vec3> load_radiance_image(const std::filesystem::path& path) {
    return decode_picture<Vec3>(read_bytes(path), path.string(), 3, stbi_loadf_from_memory);
}

}  // namespace echolux
