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

/// The same for a setting that names one, and a failure is blamed on that setting.
Config load_preset_or_file(std::string_view kind, const Config& setting);

/// "scenes", "cameras", "recipes" or "augmentations", as the keys show it. Empty if they do not.
std::string_view kind_of(const Config& config);

/// Refuses settings that are plainly of another kind.
void require_kind(const Config& config, std::string_view kind);

}  // namespace echolux
