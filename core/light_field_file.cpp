#include "core/light_field_file.h"

#include "core/constants.h"
#include "core/error.h"
#include "core/parallel.h"

namespace echolux {
namespace {

// Each kind of value has a whole-number code. Neighbouring views have nearly equal codes, so a file holds differences.

struct ColourCode {
    using Value = float;
    using Code = uint16_t;
    /// Steps of the root are even in photon noise, and a quarter of 8-bit sRGB's.
    static Code encode(float value) { return static_cast<Code>(std::min(65535.0F, 1024 * std::sqrt(value) + 0.5F)); }
    static float decode(Code code) { return square(code / 1024.0F); }
};

struct DepthCode {
    using Value = float;
    using Code = uint32_t;
    static constexpr double scale_m = 1 << 20;
    /// Steps of 1 / z are even in disparity.
    static Code encode(float z_m) { return z_m > 0 ? static_cast<Code>(std::clamp(scale_m / z_m + 0.5, 1.0, 4e9)) : 0; }
    static float decode(Code code) { return code > 0 ? static_cast<float>(scale_m / code) : 0; }
};

template <typename T>
struct OwnCode {
    using Value = T;
    using Code = T;
    static T encode(T value) { return value; }
    static T decode(T code) { return code; }
};

/// Added to each difference, so that a small negative one leaves the upper bytes at 0.
constexpr int difference_offset = 128;

/// One image of a light field as a run of numbers, view after view.
template <typename Coder, typename ImageType>
auto numbers_of(ImageType& image) {
    using Value = std::conditional_t<std::is_const_v<ImageType>, const typename Coder::Value, typename Coder::Value>;
    return std::span(reinterpret_cast<Value*>(image.values().data()), image.values().size_bytes() / sizeof(Value));
}

/// Calls `visit(index)` for every number, view after view within each piece of the picture.
template <typename Visit>
void for_each_number(size_t count, size_t views, Visit visit) {
    constexpr size_t piece = 4096;
    const size_t per_view = count / views;
    parallel_for((per_view + piece - 1) / piece, [&](size_t part) {
        for (size_t view = 0; view < views; ++view) {
            const size_t end = view * per_view + std::min(per_view, (part + 1) * piece);
            for (size_t index = view * per_view + part * piece; index < end; ++index) visit(index, per_view);
        }
    });
}

template <typename Coder, typename Pixel>
Shape shape_of(const Lens& lens, const ViewGrid& grid) {
    Shape shape{size_t(grid.count()), size_t(lens.height), size_t(lens.width)};
    if constexpr (!std::is_arithmetic_v<Pixel>) shape.push_back(sizeof(Pixel) / sizeof(typename Coder::Value));
    return shape;
}

template <typename Field, typename Visit>
void for_each_image(Field& field, Visit visit) {
    visit("rgb", field.views.rgb, ColourCode());
    visit("inverse_z", field.z_m, DepthCode());
    visit("normal", field.normal, OwnCode<uint8_t>());
    visit("object", field.object, OwnCode<uint32_t>());
    visit("base_share", field.base_share, OwnCode<uint8_t>());
}

}  // namespace

void round_as_stored(LightField& field) {
    for_each_image(field, [&]<typename Coder>(const char* /*name*/, auto& image, Coder) {
        const auto values = numbers_of<Coder>(image);
        for_each_number(values.size(), image.planes(),
                        [=](size_t index, size_t) { values[index] = Coder::decode(Coder::encode(values[index])); });
    });
}

void write_light_field(const LightField& field, Hdf5File& file, const std::string& group) {
    if (field.z_m.empty()) reject("a folder of views has no depths to store; use the folder in place of a transient");
    const ViewGrid& grid = field.views.grid;
    for_each_image(field, [&]<typename Coder, typename Pixel>(const char* name, const Image<Pixel>& image, Coder) {
        const auto values = numbers_of<Coder>(image);
        std::vector<typename Coder::Code, UnsetAllocator<typename Coder::Code>> differences(values.size());
        for_each_number(values.size(), grid.count(), [&](size_t index, size_t per_view) {
            const auto before = index < per_view ? 0 : Coder::encode(values[index - per_view]);
            differences[index] = Coder::encode(values[index]) - before + difference_offset;
        });
        file.write<typename Coder::Code>(group + name, shape_of<Coder, Pixel>(field.lens, grid), differences);
    });
    file.set_attribute(group, "lens", field.lens.to_numbers());
    file.set_attribute(group, "view_grid", grid.to_numbers());
    file.set_attribute(group, "radiance_of_white", field.radiance_of_white);
}

LightField read_light_field(const Hdf5File& file, const std::string& group) {
    const auto lens = file.attribute<std::array<double, 11>>(group, "lens");
    const auto numbers = file.attribute<std::array<double, 4>>(group, "view_grid");
    LightField field{.radiance_of_white = file.attribute<float>(group, "radiance_of_white")};
    if (!(field.radiance_of_white > 0) || std::isinf(field.radiance_of_white))
        file.fail("the attribute radiance_of_white is impossible");
    file.checked([&] {
        field.lens = Lens::from_numbers(lens);
        field.views.grid = ViewGrid::from_numbers(numbers);
        require_light_field_size(field.lens.pixel_count(), field.views.grid);
    });
    const ViewGrid& grid = field.views.grid;
    for_each_image(field, [&]<typename Coder, typename Pixel>(const char* name, Image<Pixel>& image, Coder) {
        file.claim(group + name, scalar_of<typename Coder::Code>(), shape_of<Coder, Pixel>(field.lens, grid));
        image = Image<Pixel>::unset(field.lens.width, field.lens.height, grid.count());
        const auto values = numbers_of<Coder>(image);
        std::vector<typename Coder::Code, UnsetAllocator<typename Coder::Code>> codes(values.size());
        file.read(group + name, std::span(codes));
        for_each_number(values.size(), grid.count(), [&](size_t index, size_t per_view) {
            codes[index] += (index < per_view ? 0 : codes[index - per_view]) - difference_offset;
            values[index] = Coder::decode(codes[index]);
        });
    });
    return field;
}

}  // namespace echolux
