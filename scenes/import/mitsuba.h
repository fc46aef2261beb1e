#pragma once

#include <filesystem>

#include "scenes/scene.h"

namespace echolux {

/// A Mitsuba 3 XML scene, seen by its first sensor, with our emitter at the lens. Its own emitters light the colour
/// image alone.
Scene load_mitsuba_scene(const std::filesystem::path& path);

}  // namespace echolux
