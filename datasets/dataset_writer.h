#pragma once

#include "core/hdf5_file.h"
#include "core/output_file.h"
#include "datasets/samples/sampler.h"

namespace echolux {

/// Writes a dataset file, as docs/formats.md lays it out, a few samples at a time and in any order.
class DatasetWriter {
public:
    DatasetWriter(OutputFile& output, const Camera& camera, size_t samples);

    /// For further attributes.
    Hdf5File& file() { return file_; }
    struct Item {
        size_t index;
        Sample sample;
    };
    /// Throws an InputError unless the arrays have the shapes of the first sample's.
    void write(const FieldList& fields, std::span<const Item> items);
    void write(size_t index, const FieldList& fields, const Sample& sample) {
        write(fields, std::array{Item{index, sample}});
    }
    void commit();

private:
    void label(const std::string& name, const std::string& unit, const std::string& description);

    OutputFile& output_;
    const Camera& camera_;
    size_t samples_;
    Hdf5File file_;
    std::vector<Shape> shapes_;
};

}  // namespace echolux
