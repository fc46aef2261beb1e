#include "core/input_file.h"

#include <fstream>

#include "core/error.h"
#include "core/output_file.h"

namespace echolux {

size_t require_size(const std::filesystem::path& path, size_t max_bytes) {
    require_file(path);
    const size_t size = file_size(path);
    if (size > max_bytes) reject("{}: such a file is limited to {} MB", path.string(), max_bytes >> 20);
    return size;
}

std::string read_bytes(const std::filesystem::path& path, size_t max_bytes) {
    std::string bytes(require_size(path, max_bytes), 0);
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
        reject("{}: cannot be read", path.string());
    return bytes;
}

}  // namespace echolux
