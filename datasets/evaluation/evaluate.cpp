#include "datasets/evaluation/evaluate.h"

#include <fmt/format.h>

#include "camera_models/files/raw_frames.h"
#include "core/error.h"
#include "core/parallel.h"
#include "datasets/evaluation/regions.h"

namespace echolux {
namespace {

/// The frames of several files, one after another. Only one file is open at a time.
class Predictions {
public:
    Predictions(std::span<const std::filesystem::path> files, bool are_ranges)
        : files_(files), are_ranges_(are_ranges) {
        for (const std::filesystem::path& file : files) count_ += open(file).count;
    }

    size_t count() const { return count_; }

    Image<float> next_z_m(const DatasetReader& dataset, size_t sample, const Image<float>& true_z_m) {
        if (frame_ == frames_.count) frames_ = open(files_[file_++]), frame_ = 0;
        if (frames_.width != true_z_m.width() || frames_.height != true_z_m.height()) {
            reject("{}: its images are {}x{}, but the dataset's are {}x{}", files_[file_ - 1].string(), frames_.width,
                   frames_.height, true_z_m.width(), true_z_m.height());
        }
        Image<float> z_m = true_z_m;
        frames_.read(frame_++, z_m.values());
        if (!are_ranges_) return z_m;
        const Image<float> true_range_m = dataset.image("range_m", sample);
        for (size_t pixel = 0; pixel < z_m.pixel_count(); ++pixel) z_m[pixel] *= true_z_m[pixel] / true_range_m[pixel];
        return z_m;
    }

private:
    /// A dataset's own `z_m` is the truth, so the names of predictions come first.
    Frames open(const std::filesystem::path& file) const {
        static const std::vector<std::string> z_names{"predicted_z_m", "decoded_z_m", "z_m"},
            range_names{"predicted_range_m", "range_m"};
        Frames frames = open_images(file, are_ranges_ ? range_names : z_names);
        if (frames.name.ends_with(are_ranges_ ? "z_m" : "range_m")) {
            reject("{}: holds {}; {} --range", file.string(), frames.name, are_ranges_ ? "leave out" : "pass");
        }
        return frames;
    }

    std::span<const std::filesystem::path> files_;
    bool are_ranges_;
    size_t count_ = 0, file_ = 0, frame_ = 0;
    Frames frames_;
};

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

Evaluation evaluate(std::span<const std::filesystem::path> datasets,
                    std::span<const std::filesystem::path> prediction_files, bool are_ranges,
                    const ProgressListener& listener) {
    const Holdings holdings(datasets);
    Predictions predictions(prediction_files, are_ranges);
    Evaluation result;
    std::vector<std::string_view> methods;
    if (!prediction_files.empty()) methods.emplace_back("prediction");
    if (!methods.empty() && predictions.count() != holdings.samples) {
        reject("there are {} predictions for {} samples; give NaN for a sample that has none", predictions.count(),
               holdings.samples);
    }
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
            if (!prediction_files.empty()) z_m.push_back(predictions.next_z_m(dataset, sample, truth.z_m));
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
