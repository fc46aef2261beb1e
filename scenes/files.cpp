#include "scenes/files.h"

#include <algorithm>
#include <vector>

#include "core/text.h"

namespace echolux {
namespace fs = std::filesystem;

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
