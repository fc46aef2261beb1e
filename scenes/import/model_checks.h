#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace echolux {

// Damage that Assimp would pass over, or die of. Each check throws an InputError.

/// OBJ declares no size, so a cut shows only where it leaves half a statement.
void check_obj(std::string_view text, const std::filesystem::path& path);

void check_stl(const std::filesystem::path& path);

/// Tells a trial that one more file of this size is being read, which earns it time and memory.
using Allowance = std::function<void(size_t file_bytes)>;

/// Runs `import` in a child process first, and refuses the file if that crashes, or runs away with time or memory.
/// A file that has passed is not tried again until it changes.
void try_in_child(const std::filesystem::path& path, const std::function<void(const Allowance&)>& import);

}  // namespace echolux
