#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "core/progress.h"
#include "datasets/evaluation/disparity_scores.h"
#include "datasets/evaluation/scores.h"

namespace echolux {

/// These paths in their order. A folder that is not itself a benchmark folder stands for its datasets, or for the
/// benchmark folders in it.
std::vector<std::filesystem::path> list_truths(std::span<const std::filesystem::path> paths);

struct Evaluation {
    struct Row {
        std::string_view method, region;
        Scores scores;
    };
    std::vector<Row> rows;
    std::vector<std::string> notes;  ///< on what could not be scored
};

/// Scores the predictions, if there are any, and the classical decoder against the datasets' truth. Both lists of
/// files run through the same samples in order. The predictions are ranges if `are_ranges`, and otherwise z.
Evaluation evaluate(std::span<const std::filesystem::path> datasets,
                    std::span<const std::filesystem::path> prediction_files, bool are_ranges,
                    const ProgressListener& listener = {});

struct DisparityRow {
    std::string_view method;
    DisparityScores scores;
};

/// The same for light fields, whose truth is in datasets or HCI benchmark folders.
std::vector<DisparityRow> evaluate_disparity(std::span<const std::filesystem::path> truths,
                                             std::span<const std::filesystem::path> prediction_files, int border_px,
                                             const ProgressListener& listener = {});

}  // namespace echolux
