#include "camera_models/files/raw_frames.h"

#include <fmt/ranges.h>

#include <cstring>
#include <fstream>
#include <memory>
#include <regex>

#include "core/error.h"
#include "core/hdf5_file.h"
#include "core/input_file.h"

namespace echolux {
namespace {

/// An array in a file. `read` fills its span with the values from the start of one item of the first axis, or with all.
struct StoredArray {
    Shape shape;
    std::function<void(std::optional<size_t> item, std::span<float> values)> read;
    std::string name, format;
};

template <typename T>
void convert(const char* bytes, std::span<float> values) {
    for (float& value : values) {
        T stored;
        std::memcpy(&stored, bytes, sizeof(T));
        bytes += sizeof(T);
        value = static_cast<float>(stored);
    }
}

struct NumberType {
    std::string_view name;
    size_t bytes;
    void (*convert)(const char*, std::span<float>);
};
constexpr NumberType number_types[] = {{"f4", 4, convert<float>},   {"f8", 8, convert<double>},
                                       {"i1", 1, convert<int8_t>},  {"u1", 1, convert<uint8_t>},
                                       {"i2", 2, convert<int16_t>}, {"u2", 2, convert<uint16_t>},
                                       {"i4", 4, convert<int32_t>}, {"u4", 4, convert<uint32_t>},
                                       {"i8", 8, convert<int64_t>}, {"u8", 8, convert<uint64_t>}};

StoredArray open_plain(const std::filesystem::path& path, size_t start, std::string_view type_name,
                       const Shape& shape) {
    const auto* type = std::ranges::find(number_types, type_name, &NumberType::name);
    if (type == std::end(number_types))
        reject("{}: holds numbers of the type {}; save it as float32", path.string(), type_name);
    double bytes = type->bytes;
    for (const size_t side : shape) bytes *= side;
    if (start + bytes != file_size(path)) reject("{}: is cut short or damaged", path.string());
    return {shape, [=](std::optional<size_t> item, std::span<float> values) {
                std::string stored(values.size() * type->bytes, 0);
                std::ifstream file(path, std::ios::binary);
                if (!file.seekg(start + item.value_or(0) * stored.size()).read(stored.data(), std::ssize(stored))) {
                    reject("{}: cannot be read", path.string());
                }
                type->convert(stored.data(), values);
            }};
}

StoredArray open_npy(const std::filesystem::path& path, const std::string& head) {
    const size_t end = head.find('\n', 12);
    const std::string header = head.substr(0, end);
    std::smatch type, sides;
    if (end == std::string::npos || !std::regex_search(header, type, std::regex("'descr': *'(.)(\\w+)'")) ||
        !std::regex_search(header, sides, std::regex("'shape': *\\(([0-9, ]*)\\)"))) {
        reject("{}: is not an array of numbers", path.string());
    }
    if (type[1] == ">" || header.find("'fortran_order': True") != std::string::npos) {
        reject("{}: is big-endian or in Fortran's order; save np.ascontiguousarray(array, dtype=\"<f4\")",
               path.string());
    }
    Shape shape;
    std::istringstream numbers(sides[1]);
    for (size_t side = 0; numbers >> side; numbers.ignore()) shape.push_back(side);
    return open_plain(path, end + 1, type.str(2), shape);
}

StoredArray open_hdf5(const std::filesystem::path& path, std::span<const std::string> names) {
    const std::shared_ptr<const Hdf5File> file(new Hdf5File(Hdf5File::open(path)));
    std::vector<std::string> arrays = file->list();
    std::erase_if(arrays, [&](const std::string& name) { return !file->is_array(name); });
    const auto known = std::ranges::find_first_of(names, arrays);
    if (known == names.end() && arrays.size() != 1) {
        reject("{}: has no array called {}; it has: {}", path.string(), fmt::join(names, " or "),
               fmt::join(arrays, ", "));
    }
    const std::string name = known == names.end() ? arrays[0] : *known;
    return {file->shape(name),
            [file, name](std::optional<size_t> item, std::span<float> values) { file->read(name, values, item); }, name,
            file->format()};
}

std::string read_head(const std::filesystem::path& path) {
    require_file(path);
    std::string head(512, 0);
    std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
    return head;
}

StoredArray open_array(const std::filesystem::path& path, std::span<const std::string> names) {
    const std::string head = read_head(path);
    return head.starts_with("\x93NUMPY") ? open_npy(path, head) : open_hdf5(path, names);
}

/// `axes` is the rank of one frame, whose last two axes are taken for rows and columns.
Frames frames_of(const std::filesystem::path& path, const StoredArray& array, size_t axes, int channels, size_t width,
                 size_t height) {
    const bool is_stack = array.shape.size() > axes;
    if (width < 1 || height < 1 || width > max_image_side_px || height > max_image_side_px || array.shape[0] == 0) {
        reject("{}: its shape is [{}], but it needs at least one image, with sides from 1 to {}", path.string(),
               fmt::join(array.shape, ", "), max_image_side_px);
    }
    return {is_stack ? array.shape[0] : 1,
            channels,
            static_cast<int>(width),
            static_cast<int>(height),
            [read = array.read, is_stack](size_t frame, std::span<float> values) {
                read(is_stack ? std::optional(frame) : std::nullopt, values);
            },
            array.name,
            array.format};
}

/// FLAT stores every other row negated, as the device does, and the pattern turns over at the middle row.
Frames with_channels_first(Frames frames, bool undo_row_signs) {
    frames.read = [stored = frames, undo_row_signs](size_t frame, std::span<float> values) {
        std::vector<float> interleaved(values.size());
        stored.read(frame, interleaved);
        const size_t pixels = values.size() / stored.channels;
        for (size_t pixel = 0; pixel < pixels; ++pixel) {
            const int y = pixel / stored.width;
            const float sign = undo_row_signs && (y % 2 == 1) == (y < stored.height / 2) ? -1 : 1;
            for (int k = 0; k < stored.channels; ++k)
                values[k * pixels + pixel] = sign * interleaved[pixel * stored.channels + k];
        }
    };
    return frames;
}

}  // namespace

Frames open_raw_frames(const std::filesystem::path& path, const Camera& camera) {
    camera.require_time_of_flight("decoding raw channels");
    const Shape flat_shape{424, 512, 9};
    const std::string head = read_head(path);
    const bool is_flat = !head.starts_with("\x93NUMPY") && !head.starts_with("\x89HDF") &&
                         file_size(path) == 4 * element_count(flat_shape);
    const StoredArray array =
        is_flat ? open_plain(path, 0, "i4", flat_shape) : open_array(path, std::array<std::string, 1>{"raw"});
    const size_t channels = camera.channels.size();
    if (array.shape.size() == 3 || array.shape.size() == 4) {
        const auto frame = std::span(array.shape).last(3);
        if (frame[0] == channels) return frames_of(path, array, 3, channels, frame[2], frame[1]);
        if (frame[2] == channels)
            return with_channels_first(frames_of(path, array, 3, channels, frame[1], frame[0]), is_flat);
    }
    reject("{}: its shape is [{}], but the camera needs [frames, {}, rows, columns]", path.string(),
           fmt::join(array.shape, ", "), channels);
}

Frames open_images(const std::filesystem::path& path, std::span<const std::string> names) {
    const StoredArray array = open_array(path, names);
    const Shape& shape = array.shape;
    if (shape.size() == 4 && shape[1] == 1) return frames_of(path, array, 2, 1, shape[3], shape[2]);
    if (shape.size() != 2 && shape.size() != 3) {
        reject("{}: its shape is [{}], but [frames, rows, columns] is needed", path.string(), fmt::join(shape, ", "));
    }
    return frames_of(path, array, 2, 1, shape.back(), shape[shape.size() - 2]);
}

}  // namespace echolux
