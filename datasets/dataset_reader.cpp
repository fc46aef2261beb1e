#include "datasets/dataset_reader.h"

#include <fmt/ranges.h>

#include <cctype>
#include <ranges>

#include "core/light_field.h"
#include "core/parallel.h"
#include "datasets/samples/fields.h"

namespace echolux {
namespace {

constexpr size_t max_sample_numbers = INT32_MAX;

/// The sizes that an axis may have. `n` counts settings, of which there may be none.
std::pair<size_t, size_t> bounds_of(char axis) {
    if (axis == 'H' || axis == 'W') return {1, max_image_side_px};
    if (axis == 'R' || axis == 'C') return {1, max_views_per_side};
    return {axis == 'n' ? 0 : 1, max_sample_numbers};
}

/// Null for an array that a user has added.
const Field* declaration_of(std::string_view name) {
    const auto found = std::ranges::find(all_fields(), name, &Field::name);
    return found == all_fields().end() ? nullptr : *found;
}

}  // namespace

DatasetReader::DatasetReader(const std::filesystem::path& path) : file_(Hdf5File::open(path)) {
    file_.require_format(dataset_format);
    for (const std::string& name : file_.list()) {
        if (!file_.is_array(name)) continue;
        const Shape whole = file_.shape(name);
        if (whole.empty() || (!fields_.empty() && whole[0] != size_))
            file_.fail(name + " has the wrong number of samples");
        size_ = whole[0];
        const Shape& shape = shapes_[fields_.emplace_back(name)] = Shape(whole.begin() + 1, whole.end());
        if (const Field* field = declaration_of(name)) check_axes(name, field->axes, shape);
        if (element_count(shape) > max_sample_numbers)
            file_.fail(fmt::format("a sample's {} is limited to {} numbers", name, max_sample_numbers));
    }
}

void DatasetReader::check_axes(const std::string& field, std::string_view axes, const Shape& shape) {
    const auto fail = [&](std::string_view cause) {
        file_.fail(fmt::format("a sample's {} is [{}], but must be [{}]{}", field, fmt::join(shape, ","), axes, cause));
    };
    if (shape.size() != std::ranges::distance(std::views::split(axes, ','))) fail("");
    auto size = shape.begin();
    for (const auto letters : std::views::split(axes, ',')) {
        const std::string axis(letters.begin(), letters.end());
        if (std::isdigit(axis[0]) != 0) {
            if (std::to_string(*size++) != axis) fail("");
            continue;
        }
        const auto [low, high] = bounds_of(axis[0]);
        if (*size < low || *size > high) fail(fmt::format(", with {} from {} to {}", axis, low, high));
        const size_t known = axes_.try_emplace(axis[0], *size).first->second;
        if (*size++ != known) fail(fmt::format(", and {} is {} in other fields", axis, known));
    }
}

bool DatasetReader::has(std::string_view field) const { return std::ranges::count(fields_, field) > 0; }

const Shape& DatasetReader::sample_shape(const std::string& field, size_t sample) const {
    if (!has(field)) file_.fail(fmt::format("has no field {}, only {}", field, fmt::join(fields_, ", ")));
    if (sample >= size_) file_.fail(fmt::format("has no sample {}: it has {}, counted from 0", sample, size_));
    return shapes_.at(field);
}

void DatasetReader::require_finite(const std::string& field, std::span<const float> values) const {
    constexpr size_t piece = 1 << 16;
    if (declaration_of(field) == nullptr) return;
    parallel_for((values.size() + piece - 1) / piece, [&](size_t part) {
        int spoilt = 0;
        for (const float value : values.subspan(part * piece, std::min(piece, values.size() - part * piece)))
            spoilt |= static_cast<int>(!(std::abs(value) < HUGE_VALF));
        if (spoilt != 0) file_.fail(field + " holds NaN or infinity");
    });
}

Array DatasetReader::read(const std::string& field, size_t sample) const {
    const Shape& shape = sample_shape(field, sample);
    Array array = Array::unset(file_.scalar(field), shape);
    file_.read(field, array.scalar(), array.bytes(), sample);
    if (array.scalar() == Scalar::f32 && shape.size() >= 2) require_finite(field, array.values<float>());
    return array;
}

Image<float> DatasetReader::image(const std::string& field, size_t sample) const {
    const Shape& shape = sample_shape(field, sample);
    if (shape.size() < 2 || element_count(shape) == 0) file_.fail(field + " is not an image");
    const size_t height = shape[shape.size() - 2], width = shape.back();
    auto image = Image<float>::unset(width, height, element_count(shape) / width / height);
    file_.read(field, image.values(), sample);
    require_finite(field, image.values());
    return image;
}

Camera DatasetReader::camera() const {
    const std::string yaml = file_.text("/", "camera");
    return file_.checked([&] { return Camera::from_config(Config::parse(yaml, "its camera")); });
}

Lens DatasetReader::lens(size_t sample) const {
    const auto stored = numbers<11>("lens", sample);
    const Lens lens = file_.checked([&] { return Lens::from_numbers(stored); });
    if (axes_.contains('H') && (lens.width != axes_.at('W') || lens.height != axes_.at('H'))) {
        file_.fail(fmt::format("its images are {}x{}, but its lens is {}x{}", axes_.at('W'), axes_.at('H'), lens.width,
                               lens.height));
    }
    return lens;
}

Transform DatasetReader::world_from_camera(size_t sample) const {
    const auto stored = numbers<16>("world_from_camera", sample);
    return file_.checked([&] { return pose_from(stored); });
}

Emitter DatasetReader::emitter(size_t sample) const {
    const auto stored = numbers<4>("emitter", sample);
    return file_.checked([&] { return emitter_from(stored); });
}

}  // namespace echolux
