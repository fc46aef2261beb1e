#include "scenes/texture.h"

#include <stb_image.h>

#include "core/error.h"
#include "core/output_file.h"

namespace echolux {
namespace {

constexpr int max_texture_side_px = 16384;
constexpr uint8_t half_opaque = 128;

const std::array<float, 256> linear_from_srgb = [] {
    std::array<float, 256> table{};
    for (int code = 0; code < 256; ++code) {
        const double value = code / 255.0;
        table[code] = value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
    }
    return table;
}();

float wrap(float coordinate) { return coordinate - std::floor(coordinate); }

template <typename Pixel, typename Decode>
Image<Pixel> load_picture(const std::filesystem::path& path, int channels, Decode decode) {
    require_file(path);
    int width = 0, height = 0;
    if (stbi_info(path.c_str(), &width, &height, nullptr) != 0 && std::max(width, height) > max_texture_side_px) {
        reject("{}: pictures are limited to {} pixels a side", path.string(), max_texture_side_px);
    }
    const std::unique_ptr<void, decltype(&stbi_image_free)> pixels(
        decode(path.c_str(), &width, &height, nullptr, channels), stbi_image_free);
    if (!pixels) reject("{}: cannot be read as a picture: {}", path.string(), stbi_failure_reason());
    auto image = Image<Pixel>::unset(width, height);
    std::copy_n(static_cast<const Pixel*>(pixels.get()), image.pixel_count(), image.row(0));
    return image;
}

}  // namespace

Texture::Texture(Image<Texel> texels)
    : texels_(std::move(texels)),
      has_cut_outs_(std::ranges::any_of(texels_.values(), [](const Texel& texel) { return texel[3] < half_opaque; })) {}

std::shared_ptr<const Texture> Texture::load(const std::filesystem::path& path) {
    return std::make_shared<Texture>(load_picture<Texel>(path, 4, stbi_load));
}

Vec3 Texture::rgb(Vec2 uv) const {
    const int width = texels_.width(), height = texels_.height();
    // One whole picture is added, so that truncation rounds down.
    const float x = (wrap(uv.x) + 1) * width - 0.5F, y = (wrap(-uv.y) + 1) * height - 0.5F;
    const int left = static_cast<int>(x), top = static_cast<int>(y);
    const auto texel = [&](int column, int row) {
        const Texel& code = texels_.at(column % width, row % height);
        return Vec3{linear_from_srgb[code[0]], linear_from_srgb[code[1]], linear_from_srgb[code[2]]};
    };
    const auto along = [&](int row) { return texel(left, row) * (left + 1 - x) + texel(left + 1, row) * (x - left); };
    return along(top) * (top + 1 - y) + along(top + 1) * (y - top);
}

bool Texture::is_cut_out(Vec2 uv) const {
    const int x = static_cast<int>(wrap(uv.x) * texels_.width()), y = static_cast<int>(wrap(-uv.y) * texels_.height());
    return texels_.at(x % texels_.width(), y % texels_.height())[3] < half_opaque;
}

Image<Vec3> load_radiance_image(const std::filesystem::path& path) { return load_picture<Vec3>(path, 3, stbi_loadf); }

}  // namespace echolux
