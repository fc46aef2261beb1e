#include "datasets/dataset_reader.h"

#include <fmt/ranges.h>

#include "core/error.h"

namespace echolux {
namespace {

template <size_t count>
std::array<double, count> read_numbers(const Hdf5File& file, const std::string& field, size_t sample) {
    std::array<double, count> numbers{};
    file.read<double>(field, numbers, sample);
    return numbers;
}

}  // namespace

DatasetReader::DatasetReader(const std::filesystem::path& path) : file_(Hdf5File::open(path)) {
    file_.require_format(dataset_format, dataset_format_version);
    for (const std::string& name : file_.list()) {
        if (!file_.is_array(name)) continue;
        const Shape shape = file_.shape(name);
        if (shape.empty() || (!fields_.empty() && shape[0] != size_))
            file_.fail(name + " has the wrong number of samples");
        size_ = shape[0];
        fields_.push_back(name);
    }
}

bool DatasetReader::has(std::string_view field) const { return std::ranges::count(fields_, field) > 0; }

Shape DatasetReader::sample_shape(const std::string& field, size_t sample) const {
    if (!has(field)) file_.fail(fmt::format("has no field {}, only {}", field, fmt::join(fields_, ", ")));
    if (sample >= size_) file_.fail(fmt::format("has no sample {}: it has {}, counted from 0", sample, size_));
    const Shape shape = file_.shape(field);
    return {shape.begin() + 1, shape.end()};
}

Array DatasetReader::read(const std::string& field, size_t sample) const {
    const Shape shape = sample_shape(field, sample);
    Array array = Array::unset(file_.scalar(field), shape);
    file_.read(field, array.scalar(), array.bytes(), sample);
    return array;
}

Image<float> DatasetReader::image(const std::string& field, size_t sample) const {
    const Shape shape = sample_shape(field, sample);
    if (shape.size() < 2 || element_count(shape) == 0) file_.fail(field + " is not an image");
    const size_t height = shape[shape.size() - 2], width = shape.back();
    auto image = Image<float>::unset(width, height, element_count(shape) / width / height);
    file_.read(field, image.values(), sample);
    return image;
}

Lens DatasetReader::lens(size_t sample) const {
    const auto numbers = read_numbers<11>(file_, "lens", sample);
    try {
        return Lens::from_numbers(numbers);
    } catch (const InputError& error) {
        file_.fail(error.what());
    }
}

Transform DatasetReader::world_from_camera(size_t sample) const {
    return Transform::from_matrix(read_numbers<16>(file_, "world_from_camera", sample));
}

Emitter DatasetReader::emitter(size_t sample) const { return emitter_from(read_numbers<4>(file_, "emitter", sample)); }

}  // namespace echolux
