#include "apps/camera_tools/reports.h"

#include <cmath>

#include "apps/outputs.h"
#include "core/error.h"
#include "core/text.h"

namespace echolux {

OutputWithPlot::OutputWithPlot(const std::filesystem::path& path, std::string_view extension,
                               std::filesystem::path wanted_plot_path, std::span<const std::filesystem::path> inputs)
    : plot_path(wanted_plot_path.empty() ? std::filesystem::path(path).replace_extension(".png")
                                         : std::move(wanted_plot_path)),
      result(path),
      plot(plot_path) {
    if (weakly_canonical(absolute(plot_path)) == weakly_canonical(absolute(path)))
        reject("{}: cannot be both the output and its plot", path.string());
    guard_output(path, {extension}, inputs);
    guard_picture(plot_path, inputs);
}

std::string csv_text(std::string_view text) {
    std::string cell = trim(text, " \t\r\n").find_first_of("=+-@") == 0 ? "\"'" : "\"";
    for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
    return cell + '"';
}

std::string csv_numbers(std::initializer_list<double> numbers) {
    std::string cells;
    for (const double number : numbers) cells += std::isfinite(number) ? fmt::format(",{:.6g}", number) : ",";
    return cells.substr(1);
}

}  // namespace echolux
