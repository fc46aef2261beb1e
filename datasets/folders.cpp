#include "datasets/folders.h"

#include <algorithm>
#include <functional>

#include "core/config.h"
#include "core/error.h"
#include "core/input_file.h"
#include "datasets/exchange/view_folder.h"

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
        const bool wanted = std::ranges::count(extensions, extension_of(entry->path())) > 0;
        if (wanted && !hidden && !entry->is_directory()) files.push_back(entry->path());
    }
    if (error) reject("{}: {}", folder.string(), error.message());
    std::ranges::sort(files);
    return files;
}

std::vector<fs::path> view_folders_at(const fs::path& folder) {
    if (is_view_folder(folder)) return {folder.has_filename() ? folder : folder.parent_path()};
    std::vector<fs::path> inside(fs::directory_iterator(folder), {});
    std::erase_if(inside, std::not_fn(is_view_folder));
    return inside;
}

std::vector<fs::path> list_inputs(std::span<const fs::path> files_or_folders, bool with_views) {
    std::vector<fs::path> inputs;
    for (const fs::path& path : files_or_folders) {
        std::error_code absent;
        const bool is_folder = is_directory(path, absent);
        auto found = is_folder ? list_files(path, hdf5_extensions, false) : std::vector{path};
        // Pictures beside transients are previews, unless they are the benchmark's or there is nothing else.
        if (is_folder && with_views && (found.empty() || exists(path / "input_Cam000.png"))) {
            found = view_folders_at(path);
        } else {
            std::ranges::for_each(found, require_file);
        }
        // Going into subfolders would mix a generated set's training and test scenes.
        if (found.empty()) reject("{}: holds no .h5 files; name the folder that they are directly in", path.string());
        inputs.insert(inputs.end(), found.begin(), found.end());
    }
    if (inputs.empty()) reject("no files were given");
    std::ranges::sort(inputs, {}, [](const fs::path& input) { return std::pair(input.filename(), input); });
    return inputs;
}

}  // namespace

std::vector<fs::path> files_under(const fs::path& folder, std::span<const std::string_view> extensions) {
    return list_files(folder, extensions, true);
}

std::vector<fs::path> files_in(const fs::path& folder, std::span<const std::string_view> extensions) {
    return list_files(folder, extensions, false);
}

std::vector<fs::path> list_hdf5_files(std::span<const fs::path> files_or_folders) {
    return list_inputs(files_or_folders, false);
}

std::vector<fs::path> list_sources(std::span<const fs::path> files_or_folders) {
    return list_inputs(files_or_folders, true);
}

void make_folder(const std::filesystem::path& folder) {
    std::error_code error;
    create_directories(folder, error);
    if (error) reject("{}: cannot be made as a folder: {}", folder.string(), error.message());
}

}  // namespace echolux
