#pragma once

#include <span>

#include "datasets/export.h"

namespace echolux {

/// The formats in which other tools read datasets.
inline std::span<const ExportFormat> dataset_export_formats() { return {}; }

}  // namespace echolux
