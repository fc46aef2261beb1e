#pragma once

#include <span>

#include "datasets/samples/sampler.h"

namespace echolux {

/// The small fields that say how a sample was taken.
std::span<const Field> record_fields();

/// Those of them that tell something about this sampler's samples.
FieldList record_fields_of(const Sampler& sampler);

/// As the fields `lens` and `emitter` hold them.
Array to_array(const Lens& lens);
Array to_array(const Emitter& emitter);

}  // namespace echolux
