#pragma once

#include <span>
#include <string_view>

#include "datasets/dataset_reader.h"

namespace echolux {

/// One sample's fields, each read once.
struct Evidence {
    Lens lens;
    Image<float> z_m, raw_clean, raw_direct, moving;
};

/// A kind of pixel that is scored apart.
struct Region {
    std::string_view name;
    std::vector<std::string_view> fields;  ///< what a dataset needs for it, besides z_m and lens
    Image<uint8_t> (*find)(const Evidence& sample);
};

std::span<const Region> regions();

/// Leaves empty what the dataset lacks.
Evidence read_evidence(const DatasetReader& dataset, size_t sample);

}  // namespace echolux
