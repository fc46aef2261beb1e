#include "core/input_file.h"
#include "datasets/evaluation/evaluate.h"
#include "datasets/evaluation/predictions.h"
#include "datasets/exchange/hci_files.h"
#include "datasets/exchange/view_folder.h"
#include "datasets/stored_light_field.h"

namespace echolux {
namespace fs = std::filesystem;
namespace {

/// A dataset's own `disparity_px` is the truth, so the names of predictions come first.
Frames open_disparities(const fs::path& file) {
    if (extension_of(file) == ".pfm") {
        const Image<float> image = load_pfm(file);
        return {1, 1, image.width(), image.height(),
                [=](size_t, std::span<float> values) { std::ranges::copy(image.values(), values.begin()); }};
    }
    static const std::vector<std::string> names{"predicted_disparity_px", "decoded_disparity_px", "disparity_px"};
    Frames frames = open_images(file, names);
    if (frames.name.ends_with("_m"))
        reject("{}: holds {}, but light fields are scored in disparity", file.string(), frames.name);
    return frames;
}

/// The benchmark's mean: every picture counts alike.
class MeanScores {
public:
    void add(const DisparityScores& scores) {
        sums_.pixels += scores.pixels;
        for (size_t metric = 0; metric < counts_.size(); ++metric) {
            if (std::isnan(scores.values[metric])) continue;
            sums_.values[metric] += scores.values[metric];
            counts_[metric] += 1;
        }
    }
    DisparityScores mean() const {
        DisparityScores scores = sums_;
        std::ranges::transform(sums_.values, counts_, scores.values.begin(), std::divides());
        return scores;
    }

private:
    DisparityScores sums_;
    decltype(DisparityScores::values) counts_{};
};

}  // namespace

std::vector<DisparityRow> evaluate_disparity(std::span<const fs::path> truths,
                                             std::span<const fs::path> prediction_files, int border_px,
                                             const ProgressListener& listener) {
    size_t samples = 0;
    bool has_decoded = true;
    for (const fs::path& path : truths) {
        if (is_directory(path) && !exists(truth_path(path)))
            reject("{}: has no gt_disp_lowres.pfm; name a benchmark folder, or dataset files", path.string());
        samples += is_directory(path) ? 1 : DatasetReader(path).size();
        has_decoded = has_decoded && !is_directory(path) && DatasetReader(path).has("decoded_disparity_px");
    }
    if (!has_decoded && prediction_files.empty())
        reject("{}: there is no decoded_disparity_px to score; run decode, and pass its output as --predictions",
               truths[0].string());

    Predictions predictions(prediction_files, open_disparities, samples);
    MeanScores predicted, decoded;
    Progress progress(listener, "scoring", samples);
    const auto score_prediction = [&](const Image<float>& true_px) {
        if (!prediction_files.empty()) predicted.add(score_disparity(predictions.next(true_px), true_px, border_px));
        progress.advance();
    };
    for (const fs::path& path : truths) {
        if (is_directory(path)) {
            score_prediction(load_pfm(truth_path(path)));
            continue;
        }
        const DatasetReader dataset(path);
        for (size_t sample = 0; sample < dataset.size(); ++sample) {
            const Image<float> true_px = true_disparity_px(dataset, sample);
            if (has_decoded)
                decoded.add(score_disparity(dataset.image("decoded_disparity_px", sample), true_px, border_px));
            score_prediction(true_px);
        }
    }
    std::vector<DisparityRow> rows;
    if (!prediction_files.empty()) rows.push_back({"prediction", predicted.mean()});
    if (has_decoded) rows.push_back({"decoder", decoded.mean()});
    if (rows[0].scores.pixels == 0) reject("no pixel has a true disparity inside a border of {} px", border_px);
    return rows;
}

}  // namespace echolux
