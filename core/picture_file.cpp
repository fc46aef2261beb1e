// stb decodes. It checks no checksum, and makes up whatever is missing from a file, so both are watched for here.
#include "core/picture_file.h"

#include <libdeflate.h>
#include <stb_image.h>

#include <climits>
#include <sstream>

#include "core/input_file.h"

namespace echolux {
namespace {

constexpr std::string_view png_signature = "\x89PNG\r\n\x1a\n";
constexpr size_t max_pixels_per_byte = 10'000;  // deflate cannot pass 8256, at one bit a pixel

bool is_pnm(std::string_view bytes) { return bytes.starts_with("P5") || bytes.starts_with("P6"); }

bool has_signature(std::string_view bytes) {
    return bytes.starts_with(png_signature.substr(0, 4)) || bytes.starts_with("\xFF\xD8") || bytes.starts_with("BM") ||
           bytes.starts_with("#?R") || is_pnm(bytes);
}

/// TGA has no signature, only a header with few choices.
bool could_be_tga(std::string_view bytes) {
    return bytes.size() >= 3 && (bytes[1] == 0 || bytes[1] == 1) && (bytes[2] & ~8) >= 1 && (bytes[2] & ~8) <= 3;
}

size_t big_endian(std::string_view bytes) {
    size_t number = 0;
    for (const unsigned char byte : bytes) number = number << 8 | byte;
    return number;
}

/// Each chunk is a length, a name, its content, and a CRC of those two.
bool has_whole_chunks(std::string_view png) {
    for (png.remove_prefix(png_signature.size()); png.size() >= 12;) {
        const size_t size = big_endian(png.substr(0, 4));
        if (size > png.size() - 12 || libdeflate_crc32(0, &png[4], 4 + size) != big_endian(png.substr(8 + size, 4)))
            return false;
        if (png.substr(4, 4) == "IEND") return true;
        png.remove_prefix(12 + size);
    }
    return false;
}

/// Hands the bytes to stb, and notes whether it needed more than there are.
struct Feed {
    std::string_view rest;
    const char* buffer = nullptr;  ///< stb's own, which it fills ahead of need
    bool ran_out = false;

    int read(char* into, int size) {
        const bool is_first = buffer == nullptr;
        if (is_first) buffer = into;
        const int count = static_cast<int>(rest.copy(into, size));
        rest.remove_prefix(count);
        if (count == size || (count > 0 && into == buffer && !is_first)) return count;
        // Telling the formats apart may pass the end of a tiny file. Line ends stop each of stb's loops; zeros do not.
        ran_out |= !is_first;
        std::fill(into + count, into + size, '\n');
        return size;
    }
};

constexpr stbi_io_callbacks feeding{
    [](void* feed, char* into, int size) { return static_cast<Feed*>(feed)->read(into, size); },
    [](void* feed, int size) {
        std::string_view& rest = static_cast<Feed*>(feed)->rest;
        rest.remove_prefix(std::min<size_t>(size, rest.size()));
    },
    [](void* feed) { return static_cast<Feed*>(feed)->rest.empty() ? 1 : 0; }};

/// stb takes a PNM's 16 bits in the wrong order, and ignores its level of white. Empty if it is cut short.
Image<std::array<uint16_t, 3>> decode_pnm(const std::string& bytes, int width, int height) {
    std::istringstream header(bytes.substr(2, 1 << 16));
    size_t white = 0;
    for (int number = 0; number < 3; ++number) {  // it follows the width and the height
        while ((header >> std::ws).peek() == '#') header.ignore(INT_MAX, '\n');
        header >> white;
    }
    const size_t start = 3 + header.tellg(), depth = white > 255 ? 2 : 1, channels = bytes[1] == '5' ? 1 : 3;
    if (!header || white == 0 || bytes.size() < start + depth * channels * width * height) return {};
    auto image = Image<std::array<uint16_t, 3>>::unset(width, height);
    for (size_t index = 0; index < 3 * image.pixel_count(); ++index) {
        const size_t level = big_endian({&bytes[start + depth * (index * channels / 3)], depth});
        image[index / 3][index % 3] = (std::min(level, white) * UINT16_MAX + white / 2) / white;
    }
    return image;
}

}  // namespace

PictureFile::PictureFile(const std::filesystem::path& path) : PictureFile(read_bytes(path, INT_MAX), path.string()) {}

PictureFile::PictureFile(std::string bytes, std::string name) : bytes_(std::move(bytes)), name_(std::move(name)) {
    if (!bytes_.empty() && !has_signature(bytes_) && !could_be_tga(bytes_))
        reject("{}: cannot be read as a PNG, JPEG, BMP, TGA, PNM or HDR picture", name_);
    const auto* start = reinterpret_cast<const stbi_uc*>(bytes_.data());
    if (stbi_info_from_memory(start, std::min<size_t>(bytes_.size(), INT_MAX), &width_, &height_, nullptr) == 0)
        fail("its header cannot be read");
    if (height_ < 0 && height_ > INT_MIN) height_ = -height_;  // a BMP that runs from the top
    if (width_ < 1 || height_ < 1) fail("it has no pixels");
    if (std::max(width_, height_) > max_picture_side_px)
        reject("{}: pictures are limited to {} pixels a side", name_, max_picture_side_px);
    if (static_cast<size_t>(width_) * height_ > max_pixels_per_byte * bytes_.size()) fail("it ends before its pixels");
}

bool PictureFile::has_16_bits() const {
    Feed feed{bytes_};
    return stbi_is_16_bit_from_callbacks(&feeding, &feed) != 0;
}

template <typename Pixel, typename Load>
Image<Pixel> PictureFile::decode(int channels, Load load) const {
    if (bytes_.starts_with(png_signature) && !has_whole_chunks(bytes_)) fail("its checksums do not hold");
    if (is_pnm(bytes_) && has_16_bits()) reject("{}: a PNM of 16 bits cannot be used here; save it as PNG", name_);
    Feed feed{bytes_};
    int width = 0, height = 0;
    const std::unique_ptr<void, decltype(&stbi_image_free)> pixels(
        load(&feeding, &feed, &width, &height, nullptr, channels), stbi_image_free);
    if (feed.ran_out) fail("it ends before its pixels");
    if (!pixels || width != width_ || height != height_) fail("its pixels cannot be decoded");
    auto image = Image<Pixel>::unset(width, height);
    std::copy_n(static_cast<const Pixel*>(pixels.get()), image.pixel_count(), image.row(0));
    return image;
}

Image<std::array<uint8_t, 4>> PictureFile::rgba8() const {
    return decode<std::array<uint8_t, 4>>(4, stbi_load_from_callbacks);
}

Image<std::array<uint16_t, 3>> PictureFile::rgb16() const {
    if (!is_pnm(bytes_)) return decode<std::array<uint16_t, 3>>(3, stbi_load_16_from_callbacks);
    Image<std::array<uint16_t, 3>> image = decode_pnm(bytes_, width_, height_);
    if (image.empty()) fail("it ends before its pixels");
    return image;
}

Image<Vec3> PictureFile::radiance() const { return decode<Vec3>(3, stbi_loadf_from_callbacks); }

void PictureFile::fail(std::string_view cause) const {
    throw DamagedPicture(fmt::format("{}: is damaged or cut short: {}", name_, cause));
}

}  // namespace echolux
