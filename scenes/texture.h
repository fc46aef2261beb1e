#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>

#include "core/geometry.h"
#include "core/image.h"

namespace echolux {

constexpr float luminance(Vec3 rgb) { return dot(rgb, Vec3{0.2126F, 0.7152F, 0.0722F}); }

/// A repeating picture on a surface. (0, 0) is its bottom left corner, and (1, 1) its top right.
class Texture {
public:
    using Texel = std::array<uint8_t, 4>;  ///< sRGB and linear opacity

    explicit Texture(Image<Texel> texels);
    /// From PNG, JPEG, TGA or BMP.
    static std::shared_ptr<const Texture> load(const std::filesystem::path& path);

    /// Linear, and interpolated between texels.
    Vec3 rgb(Vec2 uv) const;
    /// Where the opacity is under a half, the surface is cut away.
    bool is_cut_out(Vec2 uv) const;
    bool has_cut_outs() const { return has_cut_outs_; }
    const Image<Texel>& texels() const { return texels_; }

private:
    Image<Texel> texels_;
    bool has_cut_outs_;
};

/// Linear RGB from a Radiance .hdr file, or from any picture that a Texture reads.
Image<Vec3> load_radiance_image(const std::filesystem::path& path);

}  // namespace echolux
