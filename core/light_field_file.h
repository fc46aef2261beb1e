#pragma once

#include "core/hdf5_file.h"
#include "core/transient.h"

namespace echolux {

/// Rounds colours and depths to what a file keeps, so that saving changes no sample.
void round_as_stored(LightField& field);

/// The views and their depths, in a group of a transient's file. The labels are left to the caller.
void write_light_field(const LightField& field, Hdf5File& file, const std::string& group);
LightField read_light_field(const Hdf5File& file, const std::string& group);

}  // namespace echolux
