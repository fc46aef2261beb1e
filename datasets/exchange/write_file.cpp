#include "datasets/exchange/write_file.h"

#include <fstream>

#include "core/error.h"
#include "core/output_file.h"

namespace echolux {

void write_file(const std::filesystem::path& path, std::string_view bytes) {
    OutputFile output(path);
    std::ofstream file(output.temporary_path(), std::ios::binary);
    file << bytes;
    file.close();
    if (!file) throw std::system_error(errno, std::generic_category(), path.string());
    output.commit();
}

void make_folder(const std::filesystem::path& folder) {
    std::error_code error;
    create_directories(folder, error);
    if (error) reject("{}: cannot be made as a folder: {}", folder.string(), error.message());
}

}  // namespace echolux
