#include "datasets/folders.h"

#include <algorithm>

#include "core/config.h"
#include "core/error.h"
#include "core/output_file.h"

namespace echolux {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view hdf5_extensions[] = {".h5", ".hdf5"};

std::vector<fs::path> list_files(const fs::path& folder, std::span<const std::string_view> extensions, bool below) {
    std::vector<fs::path> files;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        const bool hidden = entry->path().filename().string().starts_with('.');
        if (hidden || !below) entry.disable_recursion_pending();
        const bool wanted = std::ranges::count(extensions, lower_case(entry->path().extension().string())) > 0;
        if (wanted && !hidden && !entry->is_directory()) files.push_back(entry->path());
    }
    if (error) reject("{}: {}", folder.string(), error.message());
    std::ranges::sort(files);
    return files;
}

}  // namespace

std::vector<fs::path> files_under(const fs::path& folder, std::span<const std::string_view> extensions) {
    return list_files(folder, extensions, true);
}

std::vector<fs::path> files_in(const fs::path& folder, std::span<const std::string_view> extensions) {
    return list_files(folder, extensions, false);
}

std::vector<fs::path> list_hdf5_files(std::span<const fs::path> files_or_folders) {
    std::vector<fs::path> files;
    for (const fs::path& path : files_or_folders) {
        std::error_code absent;
        const auto found = is_directory(path, absent) ? list_files(path, hdf5_extensions, false) : std::vector{path};
        // Going into subfolders would mix a generated set's training and test scenes.
        if (found.empty()) reject("{}: holds no .h5 files; name the folder that they are directly in", path.string());
        files.insert(files.end(), found.begin(), found.end());
    }
    if (files.empty()) reject("no files were given");
    std::ranges::for_each(files, require_file);
    std::ranges::sort(files, {}, [](const fs::path& file) { return std::pair(file.filename(), file); });
    return files;
}

void make_folder(const std::filesystem::path& folder) {
    std::error_code error;
    create_directories(folder, error);
    if (error) reject("{}: cannot be made as a folder: {}", folder.string(), error.message());
}

}  // namespace echolux
