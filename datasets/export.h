#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string_view>

#include "core/progress.h"

namespace echolux {

struct ExportRequest {
    std::filesystem::path input, output;
    std::optional<uint64_t> sample;  ///< one sample of a dataset, in place of all
    double bin_width_m = 0.015;      ///< for a transient
    std::optional<int> bins;         ///< by default enough for all its light
    double stack_white = 1;          ///< what white is in DDFF's stacks
    ProgressListener progress;
    std::function<void(const std::string& message)> warn;
};

struct ExportFormat {
    std::string_view name;
    std::string_view extension;  ///< an output that ends so needs no `--format`; empty for a folder
    void (*write)(const ExportRequest& request);
};

/// Writes the format of that name or, without a name, the one that the output's extension implies.
void export_file(const ExportRequest& request, std::string_view format);

}  // namespace echolux
