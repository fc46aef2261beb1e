#pragma once

#include "datasets/export.h"

namespace echolux {

/// A folder in the HCI benchmark's layout for each sample.
void export_hci(const ExportRequest& request);

/// One sample's decoded disparity, as the HCI benchmark takes a result.
void export_pfm(const ExportRequest& request);

/// The HDF5 file that DDFF's loader reads, from a dataset or from a generated set's train and val folders.
void export_ddff(const ExportRequest& request);

}  // namespace echolux
