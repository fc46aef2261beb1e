#pragma once

#include <span>

#include "datasets/dataset_reader.h"
#include "datasets/export.h"

namespace echolux {

/// The formats in which other tools read datasets.
std::span<const ExportFormat> dataset_export_formats();

/// The Kinect folders of the FLAT dataset.
void export_flat(const ExportRequest& request);

/// A PNG file of 8-bit red, green and blue.
std::string png_bytes(int width, int height, std::span<const uint8_t> srgb);

/// Calls `write` for each sample that the request asks for: in parallel, but light fields, which fill the cores by
/// themselves, one by one and in order.
void for_each_sample(const ExportRequest& request, const DatasetReader& dataset,
                     const std::function<void(size_t sample)>& write);

/// Refuses a dataset that lacks one of these fields, saying how to get it.
void require_fields(const DatasetReader& dataset, std::initializer_list<std::string_view> names);

}  // namespace echolux
