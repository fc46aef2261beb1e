#pragma once

#include "core/config.h"
#include "core/error.h"
#include "scenes/import/assets.h"

namespace echolux {

inline constexpr Bounds coordinate_m{-1e5, 1e5};
inline constexpr Bounds extent_m{0, 1e5, true};

/// Runs `load`, and blames the setting that named the file if it fails.
template <typename Load>
auto load_for(const Config& setting, const Load& load) {
    const std::filesystem::path path = setting.path();
    try {
        return load(path);
    } catch (const InputError& error) {
        setting.fail(error.what());
    }
}

/// The `objects` of a scene file.
std::vector<Object> read_objects(const Config& list, Assets& assets);

}  // namespace echolux
