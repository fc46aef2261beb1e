#include "datasets/evaluation/evaluate.h"

#include <fmt/ranges.h>

#include "apps/camera_tools/commands.h"
#include "apps/camera_tools/reports.h"
#include "apps/outputs.h"
#include "apps/terminal.h"
#include "core/error.h"
#include "datasets/decode.h"

namespace echolux {
namespace {

void print_table(const Evaluation& evaluation) {
    fmt::print("{:<10} {:<10} {:>11} {:>9} {:>9} {:>9} {:>10} {:>9} {:>8} {:>9} {:>8}\n", "region", "method", "pixels",
               "coverage", "MAE mm", "RMSE mm", "median mm", "IQR mm", "abs rel", "sq rel m", "δ<1.04");
    for (const auto& [method, region, s] : evaluation.rows) {
        fmt::print("{:<10} {:<10} {:>11}", region, method, s.pixels);
        if (s.pixels > 0) {
            fmt::print(" {:>8.2f}% {:>9.2f} {:>9.2f} {:>10.2f} {:>9.2f} {:>8.4f} {:>9.5f} {:>7.2f}%", 100 * s.coverage,
                       1e3 * s.mae_m, 1e3 * s.rmse_m, 1e3 * s.median_m, 1e3 * s.iqr_m, s.absolute_relative,
                       s.squared_relative_m, 100 * s.within_4_percent);
        }
        fmt::print("\n");
    }
    for (const std::string& note : evaluation.notes) fmt::print("{}\n", note);
}

std::string to_csv(const Evaluation& evaluation) {
    std::string csv = "region,method,pixels,coverage,mae_m,rmse_m,median_m,iqr_m,abs_rel,sq_rel_m,delta_1_04\n";
    for (const auto& [method, region, s] : evaluation.rows) {
        csv += fmt::format("{},{},{},{}\n", region, method, s.pixels,
                           csv_numbers({s.coverage, s.mae_m, s.rmse_m, s.median_m, s.iqr_m, s.absolute_relative,
                                        s.squared_relative_m, s.within_4_percent}));
    }
    return csv;
}

void print_table(const std::vector<DisparityRow>& rows) {
    fmt::print("{:<10} {:>11} {:>11}\n", "method", "pixels", fmt::join(DisparityScores::names, " "));
    for (const auto& [method, scores] : rows)
        fmt::print("{:<10} {:>11} {:>11.3f}\n", method, scores.pixels, fmt::join(scores.values, " "));
}

std::string to_csv(const std::vector<DisparityRow>& rows) {
    std::string csv = fmt::format("method,pixels,{}\n", fmt::join(DisparityScores::names, ","));
    for (const auto& [method, scores] : rows) {
        csv += fmt::format("{},{}", method, scores.pixels);
        for (const double value : scores.values) csv += fmt::format(",{}", csv_numbers({value}));
        csv += "\n";
    }
    return csv;
}

}  // namespace

void evaluate_command(CommandLine& line) {
    std::vector<std::filesystem::path> datasets, predictions;
    std::filesystem::path output_path;
    bool are_ranges = false;
    std::optional<int> border_px;
    line.required("DATASET", &datasets, "The truth: dataset files, HCI benchmark folders, or a folder of either");
    line.optional("--predictions", &predictions,
                  "HDF5 or .npy files of z in metres, or of disparity for light fields, [sample, row, column], in the "
                  "datasets' order");
    line.optional("--range", &are_ranges, "The predictions are ranges along the ray");
    line.optional("--border-px", &border_px, "How much of a light field's edges to leave out; 15 by default",
                  {0, 4096});
    line.optional("-o,--output", &output_path, "Also write the scores to this CSV file");
    line.parse();
    datasets = list_truths(datasets);

    std::optional<OutputFile> output;
    if (!output_path.empty()) {
        reject_overwriting(output_path, predictions);
        guard_output(output_path, {".csv"}, datasets);
        output.emplace(output_path);
    }
    const auto report = [&](const auto& scores) {
        if (output) output->write(to_csv(scores));
        clear_progress_bar();
        print_table(scores);
    };
    if (holds_light_fields(datasets[0])) {
        if (are_ranges) reject("--range: light fields are scored in disparity");
        return report(evaluate_disparity(datasets, predictions, border_px.value_or(hci_border_px), progress_bar()));
    }
    if (border_px) reject("--border-px: is for light fields");
    report(evaluate(datasets, predictions, are_ranges, progress_bar()));
}

}  // namespace echolux
