#include "camera_models/files/sensor_images.h"

#include "camera_models/lenslet/light_field_camera.h"
#include "core/error.h"
#include "core/input_file.h"
#include "core/picture_file.h"

namespace echolux {
namespace {

constexpr int least_side_px = 32;

/// A colour picture is taken through the camera's filters again, which leaves a grey one as it is.
Frames open_picture(const std::filesystem::path& path, const Mosaic& mosaic) {
    const PictureFile picture(path);
    const int width = picture.width(), height = picture.height();
    if (std::max(width, height) > max_image_side_px)
        reject("{}: pictures are limited to {} pixels a side", path.string(), max_image_side_px);
    return {1, 1, width, height, [=](size_t /*frame*/, std::span<float> values) {
                const auto rgb = PictureFile(path).rgb16();
                if (rgb.width() != width || rgb.height() != height) reject("{}: has changed meanwhile", path.string());
                for (int y = 0, pixel = 0; y < height; ++y) {
                    for (int x = 0; x < width; ++x, ++pixel)
                        values[pixel] = rgb[pixel][mosaic.is_bayer ? (mosaic.channel(x, y) + 1) / 2 : 1];
                }
            }};
}

/// The first Lytro packs two pixels into three bytes, high bits first. The Illum gives the high bytes of four pixels
/// and then their remainders, the first pixel's lowest.
int unpack(const uint8_t* bytes, int bits, size_t pixel) {
    const uint8_t* group = bytes + (bits == 10 ? pixel / 4 * 5 : bits == 12 ? pixel / 2 * 3 : pixel * 2);
    if (bits == 10) return group[pixel % 4] << 2 | (group[4] >> 2 * (pixel % 4) & 3);
    if (bits == 12) return pixel % 2 == 0 ? group[0] << 4 | group[1] >> 4 : (group[1] & 15) << 8 | group[2];
    return group[0] | group[1] << 8;
}

Frames open_headerless(const std::filesystem::path& path, const LensletArray& array) {
    if (!array.sensor_px) reject("{}: has no header, so the base camera needs lenslets.sensor_px", path.string());
    const int width = (*array.sensor_px)[0], height = (*array.sensor_px)[1];
    const size_t pixels = static_cast<size_t>(width) * height, size = file_size(path), bits = size * 8 / pixels;
    if (size * 8 != bits * pixels || (bits != 10 && bits != 12 && bits != 16)) {
        reject("{}: its {} bytes are not the base camera's {}x{} pixels of 10, 12 or 16 bits", path.string(), size,
               width, height);
    }
    return {1, 1, width, height, [=](size_t /*frame*/, std::span<float> values) {
                const std::string bytes = read_bytes(path, size);
                if (bytes.size() != size) reject("{}: has changed meanwhile", path.string());
                const auto* start = reinterpret_cast<const uint8_t*>(bytes.data());
                for (size_t pixel = 0; pixel < pixels; ++pixel) values[pixel] = unpack(start, bits, pixel);
            }};
}

/// Converters stretch counts to fill 16 bits, or shrink them to end at 1. Eight-bit pictures arrive as 16.
void restore_counts(const Adc& adc, std::span<float> values) {
    const float highest = std::ranges::max(values);
    // A simulated white image is not clipped, and may pass the ADC's range a little.
    const float scale = highest <= 1 ? adc.high_dn : highest > 2 * adc.high_dn ? adc.high_dn / 65535 : 1;
    for (float& value : values) value *= scale;
}

}  // namespace

SensorImages open_sensor_images(std::span<const std::filesystem::path> files, const Camera& camera,
                                std::span<const std::string> names) {
    const LensletStage& stage = stage_of(camera);
    const std::optional<Adc> adc = camera.sensor ? camera.sensor->adc : std::nullopt;
    SensorImages images{files[0].string() + (files.size() > 1 ? " and the others" : "")};
    std::vector<std::pair<std::string, Frames>> parts;
    for (const std::filesystem::path& path : files) {
        require_file(path);
        const std::string extension = extension_of(path);
        if (std::ranges::count(sensor_image_extensions, extension) == 0)
            reject("{}: is not a PNG, JPEG, .raw, .npy or HDF5 file; convert it to a 16-bit PNG", path.string());
        const bool is_picture = extension == ".png" || extension.starts_with(".jp");
        const Frames frames = is_picture            ? open_picture(path, stage.mosaic)
                              : extension == ".raw" ? open_headerless(path, stage.array)
                                                    : open_images(path, names);
        if (is_picture && !PictureFile(path).has_16_bits())
            images.has_lost_noise |= extension != ".png" || !adc || adc->high_dn > 255;
        if (std::min(frames.width, frames.height) < least_side_px) {
            reject("{}: its images are {}x{}, but need {} pixels a side and one value for each", path.string(),
                   frames.width, frames.height, least_side_px);
        }
        if (parts.empty()) images.frames = {0, 1, frames.width, frames.height};
        if (frames.width != images.frames.width || frames.height != images.frames.height) {
            reject("{}: is {}x{}, but {} is {}x{}", path.string(), frames.width, frames.height, files[0].string(),
                   images.frames.width, images.frames.height);
        }
        images.frames.count += frames.count;
        parts.emplace_back(path.string(), frames);
    }
    images.frames.read = [parts = std::move(parts), adc](size_t frame, std::span<float> values) {
        auto part = parts.begin();
        for (; frame >= part->second.count; ++part) frame -= part->second.count;
        part->second.read(frame, values);
        if (!std::ranges::all_of(values, [](float value) { return std::abs(value) < 1e12F; }))
            reject("{}: holds values that are not finite", part->first);
        if (adc) restore_counts(*adc, values);
    };
    return images;
}

}  // namespace echolux
