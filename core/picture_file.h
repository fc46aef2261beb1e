#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>

#include "core/error.h"
#include "core/geometry.h"
#include "core/image.h"

namespace echolux {

inline constexpr int max_picture_side_px = 16384;

/// A picture in a format that we read, but cut short or altered. A missing or unknown one is a plain InputError.
class DamagedPicture : public InputError {
public:
    using InputError::InputError;
};

/// A PNG, JPEG, BMP, TGA, PNM or Radiance HDR picture. Its size is known at once, and its pixels are decoded on demand.
class PictureFile {
public:
    explicit PictureFile(const std::filesystem::path& path);
    /// `name` stands for the bytes in messages.
    PictureFile(std::string bytes, std::string name);

    int width() const { return width_; }
    int height() const { return height_; }
    bool has_16_bits() const;

    Image<std::array<uint8_t, 4>> rgba8() const;
    /// White is 65535, whatever the file's depth.
    Image<std::array<uint16_t, 3>> rgb16() const;
    /// Linear.
    Image<Vec3> radiance() const;

private:
    template <typename Pixel, typename Load>
    Image<Pixel> decode(int channels, Load load) const;
    [[noreturn]] void fail(std::string_view cause) const;

    std::string bytes_, name_;
    int width_ = 0, height_ = 0;
};

}  // namespace echolux
