#pragma once

#include "apps/server/http.h"

namespace echolux {

struct Tensor {
    std::string_view name;      ///< one of our own: it is not escaped
    std::vector<Array> pieces;  ///< of one shape
    bool stacked = false;       ///< the pieces lie along a first axis; otherwise there is just one
};

/// A body in the safetensors format. Its metadata's `fields` lists the names in the order given.
Response safetensors(std::vector<Tensor> tensors);

}  // namespace echolux
