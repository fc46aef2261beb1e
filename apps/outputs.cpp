#include "apps/outputs.h"

#include <algorithm>

#include "core/error.h"
#include "core/input_file.h"
#include "core/output_file.h"
#include "datasets/file_kinds.h"
#include "scenes/files.h"

namespace echolux {
namespace fs = std::filesystem;
namespace {

/// Empty unless there is a file that some command would read.
std::string kind_of(const fs::path& path) {
    constexpr std::string_view extensions[] = {".yaml", ".xml", ".csv", ".npy", ".cfg", ".png", ".jpg"};
    try {
        if (is_hdf5(path)) return format_of(path).empty() ? std::string(other_hdf5) : format_of(path);
    } catch (const InputError&) {
        return "";  // absent, or too damaged to be of use
    }
    const std::string extension = extension_of(path) == ".yml" ? ".yaml" : extension_of(path);
    return std::ranges::count(extensions, extension) + std::ranges::count(model_extensions, extension) > 0 ? extension
                                                                                                           : "";
}

}  // namespace

void guard_output(const fs::path& output, std::initializer_list<std::string_view> kinds,
                  std::span<const fs::path> inputs) {
    reject_overwriting(output, inputs);
    const std::string kind = kind_of(output);
    if (kind.empty() || std::ranges::count(kinds, kind) > 0) return;
    reject(
        "{}: is a file of another kind ({}) than this command writes; remove it, or choose another name for the output",
        output.string(), kind);
}

void guard_picture(const fs::path& output, std::span<const fs::path> inputs) {
    constexpr std::string_view others[] = {".jpg", ".jpeg", ".pdf", ".svg", ".eps", ".tif", ".tiff"};
    guard_output(output, {".png"}, inputs);
    if (std::ranges::count(others, extension_of(output)) > 0)
        reject("{}: pictures are written as PNG, so end the name in .png", output.string());
}

}  // namespace echolux
