#include "apps/camera_tools/reports.h"

#include <cmath>

#include "core/error.h"

namespace echolux {

OutputWithPlot::OutputWithPlot(const std::filesystem::path& path, std::filesystem::path wanted_plot_path,
                               std::vector<std::filesystem::path> inputs)
    : plot_path(wanted_plot_path.empty() ? std::filesystem::path(path).replace_extension(".png")
                                         : std::move(wanted_plot_path)),
      result(path),
      plot(plot_path) {
    if (weakly_canonical(absolute(plot_path)) == weakly_canonical(absolute(path)))
        reject("{}: cannot be both the output and its plot", path.string());
    reject_overwriting(path, inputs);
    reject_overwriting(plot_path, inputs);
}

std::string csv_text(std::string_view text) {
    std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
    for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
    return cell + '"';
}

std::string csv_numbers(std::initializer_list<double> numbers) {
    std::string cells;
    for (const double number : numbers) cells += std::isfinite(number) ? fmt::format(",{:.6g}", number) : ",";
    return cells.substr(1);
}

}  // namespace echolux
