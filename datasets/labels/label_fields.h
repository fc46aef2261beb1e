#pragma once

#include <span>

#include "datasets/field.h"

namespace echolux {

/// The labels that a sample holds on request.
std::span<const Field> label_fields();

}  // namespace echolux
