#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "core/output_file.h"

namespace echolux {

/// A result and the picture that goes with it. Neither may be one of the inputs.
struct OutputWithPlot {
    /// `extension` is that of the result's kind of file. An empty `plot_path` is the output's, ending in .png.
    OutputWithPlot(const std::filesystem::path& path, std::string_view extension, std::filesystem::path plot_path,
                   std::span<const std::filesystem::path> inputs);

    std::filesystem::path plot_path;
    OutputFile result, plot;
};

/// Cells of a CSV file. Text is quoted and cannot be taken for a formula; a number that is not finite is left empty.
std::string csv_text(std::string_view text);
std::string csv_numbers(std::initializer_list<double> numbers);

}  // namespace echolux
