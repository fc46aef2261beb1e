#pragma once

#include <filesystem>
#include <string>

namespace echolux {

inline constexpr std::string_view model_extensions[] = {".obj", ".ply", ".stl", ".gltf", ".glb", ".dae", ".fbx"};

/// The file that a Windows program would open for `path`: backslashes separate folders, and letter case is ignored
/// where nothing has the exact name. If there is none, the path as it was given.
std::filesystem::path find_file(const std::filesystem::path& path);

}  // namespace echolux
