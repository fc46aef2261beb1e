#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/emitter.h"
#include "core/hdf5_file.h"
#include "core/lens.h"
#include "datasets/array.h"

namespace echolux {

inline constexpr const char* dataset_format = "Echolux dataset";
inline constexpr int dataset_format_version = 1;

/// From the numbers of the field `emitter`.
inline Emitter emitter_from(const std::array<double, 4>& numbers) {
    return {{numbers[0], numbers[1], numbers[2]}, numbers[3]};
}

/// Reads a dataset file one sample at a time, from any thread. A damaged file throws an InputError.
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

    Lens lens(size_t sample) const;
    Transform world_from_camera(size_t sample) const;
    Emitter emitter(size_t sample) const;
    /// The camera's resolved YAML.
    std::string camera() const { return file_.text("/", "camera"); }
    const Hdf5File& file() const { return file_; }

private:
    Shape sample_shape(const std::string& field, size_t sample) const;

    Hdf5File file_;
    size_t size_ = 0;
    std::vector<std::string> fields_;
};

}  // namespace echolux
