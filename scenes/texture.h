#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>

#include "core/colour.h"
#include "core/image.h"

namespace echolux {

/// A repeating picture on a surface. (0, 0) is its bottom left corner, and (1, 1) its top right.
class Texture : public std::enable_shared_from_this<Texture> {
public:
    using Texel = std::array<uint8_t, 4>;  ///< sRGB and linear opacity

    explicit Texture(Image<Texel> texels);
    static std::shared_ptr<const Texture> load(const std::filesystem::path& path);
    /// The colours, or white if there are none, cut out along the mask's own cut-outs or else where it is dark.
    static std::shared_ptr<const Texture> cut(const Texture* colors, const Texture& mask);
    /// The same colours with no cut-outs.
    std::shared_ptr<const Texture> opaque() const;

    /// Linear, and interpolated between texels.
    Vec3 rgb(Vec2 uv) const;
    /// Starts to fetch what `rgb` will read, which is seldom in the processor's cache.
    void prefetch(Vec2 uv) const;
    /// Where the opacity is under a half, the surface is cut away.
    bool is_cut_out(Vec2 uv) const;
    bool has_cut_outs() const { return has_cut_outs_; }
    const Image<Texel>& texels() const { return texels_; }

private:
    Image<Texel> texels_;
    bool has_cut_outs_;
};

}  // namespace echolux
