#pragma once

#include "core/config.h"

namespace echolux {

/// The tree behind `Config`; private to core.
struct ConfigNode {
    enum class Kind { empty, scalar, list, map };
    struct Source {
        std::string name;
        std::filesystem::path folder, file;
    };

    Kind kind = Kind::empty;
    bool read = false;
    std::shared_ptr<const Source> source;
    int line = 1, column = 1;
    std::string key;  ///< of the nearest map entry
    std::string scalar;
    std::vector<std::shared_ptr<ConfigNode>> children;
    std::vector<std::string> keys_asked_for;
};

/// Whether a word could be what follows a decimal comma, as the 5 of 0,5 or the 5e-3 of 1,5e-3.
bool could_be_decimals(std::string_view word);

}  // namespace echolux
