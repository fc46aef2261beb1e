#pragma once

#include <filesystem>
#include <string>

namespace echolux {

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// Refuses a path that is not a readable file, saying why.
void require_file(const std::filesystem::path& path);

/// The size of a readable file. One of over `max_bytes` is refused.
size_t require_size(const std::filesystem::path& path, size_t max_bytes);

/// The whole of such a file.
std::string read_bytes(const std::filesystem::path& path, size_t max_bytes);

}  // namespace echolux
