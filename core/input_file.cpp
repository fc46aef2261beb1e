#include "core/input_file.h"

#include <unistd.h>

#include <cstring>
#include <fstream>

#include "core/error.h"
#include "core/text.h"

namespace echolux {

std::string extension_of(const std::filesystem::path& path) { return lower_case(path.extension().string()); }

void require_file(const std::filesystem::path& path) {
    if (access(path.c_str(), R_OK) != 0) reject("{}: {}", path.string(), std::strerror(errno));
    if (!is_regular_file(path)) reject("{}: is a folder or a device, and a file is needed", path.string());
}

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
