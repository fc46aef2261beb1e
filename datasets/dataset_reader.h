#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "camera_models/camera.h"
#include "core/hdf5_file.h"
#include "core/lens.h"
#include "core/placement.h"
#include "datasets/array.h"

namespace echolux {

/// Reads a dataset file one sample at a time, from any thread. A damaged file throws an InputError. Our own fields
/// have the axes that they declare, of the same sizes throughout, and their images are finite.
class DatasetReader {
public:
    explicit DatasetReader(const std::filesystem::path& path);

    size_t size() const { return size_; }
    /// The arrays that have an item for each sample, sorted.
    const std::vector<std::string>& fields() const { return fields_; }
    bool has(std::string_view field) const;
    Array read(const std::string& field, size_t sample) const;
    /// As float32, with every axis before the last two as planes. For fields that end in H,W.
    Image<float> image(const std::string& field, size_t sample) const;

    /// A field of a few numbers, as float64.
    template <size_t count>
    std::array<double, count> numbers(const std::string& field, size_t sample) const {
        sample_shape(field, sample);
        std::array<double, count> values{};
        file_.read<double>(field, values, sample);
        return values;
    }
    Lens lens(size_t sample) const;
    Transform world_from_camera(size_t sample) const;
    Emitter emitter(size_t sample) const;
    Camera camera() const;
    const Hdf5File& file() const { return file_; }

private:
    void check_axes(const std::string& field, std::string_view axes, const Shape& shape);
    const Shape& sample_shape(const std::string& field, size_t sample) const;
    void require_finite(const std::string& field, std::span<const float> values) const;

    Hdf5File file_;
    size_t size_ = 0;
    std::vector<std::string> fields_;
    std::map<std::string, Shape> shapes_;  ///< of one sample
    std::map<char, size_t> axes_;          ///< the sizes of K, H, W and the others
};

}  // namespace echolux
