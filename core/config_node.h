#pragma once

#include "core/config.h"

namespace echolux {

/// The tree behind `Config`; private to core.
struct ConfigNode {
    enum class Kind { empty, scalar, list, map };
    struct Source {
        std::string name;
        std::filesystem::path folder;
    };

    Kind kind = Kind::empty;
    std::shared_ptr<const Source> source;
    int line = 1, column = 1;
    std::string key;  ///< of the nearest map entry
    std::string scalar;
    std::vector<std::shared_ptr<ConfigNode>> children;
    bool read = false;
    std::vector<std::string> keys_asked_for;
};

}  // namespace echolux
