#include "scenes/files.h"

#include <fstream>

#include "core/config.h"
#include "core/error.h"
#include "core/output_file.h"

namespace echolux {
namespace fs = std::filesystem;

std::vector<uint8_t> read_bytes(const fs::path& path) {
    require_file(path);
    std::vector<uint8_t> bytes(file_size(path));
    std::ifstream file(path, std::ios::binary);
    if (!file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)))
        reject("{}: cannot be read", path.string());
    return bytes;
}

std::string extension_of(const fs::path& path) { return lower_case(path.extension().string()); }

fs::path find_file(const fs::path& path) {
    std::error_code absent;
    if (exists(path, absent)) return path;
    std::string slashed = path.string();
    std::ranges::replace(slashed, '\\', '/');
    fs::path found;
    for (const fs::path& step : fs::path(slashed)) {
        fs::path name = step;
        if (!exists(found / step, absent)) {
            std::vector<fs::path> matches;
            for (const auto& entry : fs::directory_iterator(found.empty() ? "." : found, absent)) {
                const fs::path other = entry.path().filename();
                if (lower_case(other.string()) == lower_case(step.string())) matches.push_back(other);
            }
            if (matches.empty()) return path;
            name = std::ranges::min(matches);
        }
        found /= name;
    }
    return found;
}

}  // namespace echolux
