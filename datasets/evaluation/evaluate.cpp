#include "datasets/evaluation/evaluate.h"

#include <fmt/ranges.h>

#include "core/error.h"
#include "core/parallel.h"
#include "datasets/evaluation/predictions.h"
#include "datasets/evaluation/regions.h"
#include "datasets/exchange/view_folder.h"
#include "datasets/folders.h"

namespace echolux {
namespace {

/// A dataset's own `z_m` is the truth, so the names of predictions come first.
Frames open_depths(const std::filesystem::path& file, bool are_ranges) {
    static const std::vector<std::string> z_names{"predicted_z_m", "decoded_z_m", "z_m"},
        range_names{"predicted_range_m", "range_m"};
    Frames frames = open_images(file, are_ranges ? range_names : z_names);
    if (frames.name.ends_with(are_ranges ? "z_m" : "range_m")) {
        reject("{}: holds {}; {} --range", file.string(), frames.name, are_ranges ? "leave out" : "pass");
    }
    return frames;
}

void turn_into_z(Image<float>& range_m, const Image<float>& true_z_m, const Image<float>& true_range_m) {
    for (size_t pixel = 0; pixel < range_m.pixel_count(); ++pixel)
        range_m[pixel] *= true_z_m[pixel] / true_range_m[pixel];
}

/// What all the datasets hold.
struct Holdings {
    size_t samples = 0;
    std::vector<std::string> fields;

    explicit Holdings(std::span<const std::filesystem::path> datasets) {
        for (const std::filesystem::path& path : datasets) {
            const DatasetReader dataset(path);
            if (!dataset.has("z_m")) reject("{}: has no field z_m to score against", path.string());
            if (&path == datasets.data()) fields = dataset.fields();
            std::erase_if(fields, [&](const std::string& field) { return !dataset.has(field); });
            samples += dataset.size();
        }
    }
    bool has(std::string_view field) const { return std::ranges::count(fields, field) > 0; }
};

}  // namespace

std::vector<std::filesystem::path> list_truths(std::span<const std::filesystem::path> paths) {
    std::vector<std::filesystem::path> truths;
    for (const std::filesystem::path& path : paths) {
        const bool is_collection = is_directory(path) && !exists(truth_path(path));
        std::ranges::copy(is_collection ? list_sources({&path, 1}) : std::vector{path}, std::back_inserter(truths));
    }
    return truths;
}

Evaluation evaluate(std::span<const std::filesystem::path> datasets,
                    std::span<const std::filesystem::path> prediction_files, bool are_ranges,
                    const ProgressListener& listener) {
    const Holdings holdings(datasets);
    Predictions predictions(
        prediction_files, [&](const auto& file) { return open_depths(file, are_ranges); }, holdings.samples);
    Evaluation result;
    std::vector<std::string_view> methods;
    if (!prediction_files.empty()) methods.emplace_back("prediction");
    if (holdings.has("decoded_z_m")) {
        methods.emplace_back("decoder");
    } else {
        if (methods.empty())
            reject("{}: has no field decoded_z_m, and no predictions were given", datasets[0].string());
        result.notes.emplace_back("The decoder is not scored: that needs the field decoded_z_m.");
    }
    std::vector<const Region*> scored;
    for (const Region& region : regions()) {
        if (std::ranges::all_of(region.fields, [&](std::string_view field) { return holdings.has(field); })) {
            scored.push_back(&region);
        } else {
            result.notes.push_back(
                fmt::format("Pixels of the kind \"{}\" are not scored apart: simulate with --fields that include {}.",
                            region.name, fmt::join(region.fields, " and ")));
        }
    }

    std::vector<ScoreSheet> sheets(scored.size() * methods.size());
    Progress progress(listener, "scoring", holdings.samples);
    for (const std::filesystem::path& path : datasets) {
        const DatasetReader dataset(path);
        for (size_t sample = 0; sample < dataset.size(); ++sample, progress.advance()) {
            const Evidence truth = read_evidence(dataset, sample);
            std::vector<Image<float>> z_m;
            if (!prediction_files.empty()) z_m.push_back(predictions.next(truth.z_m));
            if (!z_m.empty() && are_ranges) turn_into_z(z_m[0], truth.z_m, dataset.image("range_m", sample));
            if (z_m.size() < methods.size()) z_m.push_back(dataset.image("decoded_z_m", sample));
            parallel_for(scored.size(), [&](size_t region) {
                const Image<uint8_t> mask = scored[region]->find(truth);
                for (size_t method = 0; method < methods.size(); ++method) {
                    ScoreSheet& sheet = sheets[region * methods.size() + method];
                    for (size_t pixel = 0; pixel < mask.pixel_count(); ++pixel) {
                        if (mask[pixel] != 0 && truth.z_m[pixel] > 0) sheet.add(z_m[method][pixel], truth.z_m[pixel]);
                    }
                }
            });
        }
    }
    for (size_t index = 0; index < sheets.size(); ++index) {
        result.rows.push_back(
            {methods[index % methods.size()], scored[index / methods.size()]->name, sheets[index].scores()});
    }
    return result;
}

}  // namespace echolux
