#pragma once

#include <filesystem>

#include "core/config.h"
#include "scenes/scene.h"

namespace echolux {

/// Reads a scene file or Mitsuba XML, and every model and picture that it names; docs/scenes.md lists its keys.
/// A bundled scene needs only its name.
Scene load_scene(const std::filesystem::path& path);

/// The same from settings already parsed.
Scene read_scene(const Config& config);

}  // namespace echolux
