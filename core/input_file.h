#pragma once

#include <filesystem>
#include <string>

namespace echolux {

/// The size of a readable file. One of over `max_bytes` is refused.
size_t require_size(const std::filesystem::path& path, size_t max_bytes);

/// The whole of such a file.
std::string read_bytes(const std::filesystem::path& path, size_t max_bytes);

}  // namespace echolux
