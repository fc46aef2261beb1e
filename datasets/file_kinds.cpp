#include "datasets/file_kinds.h"

#include <fstream>

#include "core/hdf5_file.h"
#include "core/input_file.h"

namespace echolux {

bool is_hdf5(const std::filesystem::path& path) {
    constexpr std::string_view signature = "\x89HDF";
    require_file(path);
    std::string start(signature.size(), '\0');
    std::ifstream(path, std::ios::binary).read(start.data(), start.size());
    return start == signature;
}

std::string format_of(const std::filesystem::path& path) { return is_hdf5(path) ? Hdf5File::open(path).format() : ""; }

}  // namespace echolux
