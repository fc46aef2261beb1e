#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "core/config.h"

namespace echolux {

/// The names of the files in `configs/KIND/`, which are built into the program.
std::vector<std::string_view> preset_names(std::string_view kind);

/// A preset of that kind, or else a YAML file relative to `folder`.
Config load_preset_or_file(std::string_view kind, std::string_view name, const std::filesystem::path& folder = {});

}  // namespace echolux
