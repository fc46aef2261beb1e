#include "datasets/recipes/generate.h"

#include <mutex>
#include <numeric>
#include <set>

#include "core/error.h"
#include "core/output_file.h"
#include "core/parallel.h"
#include "datasets/folders.h"
#include "datasets/recipes/scene_maker.h"

namespace echolux {
namespace fs = std::filesystem;
namespace {

using Clock = std::chrono::steady_clock;

std::string in_words_s(double time_s) {
    if (time_s < 100) return fmt::format("{:.0f} s", time_s);
    return time_s < 6000 ? fmt::format("{:.0f} min", time_s / 60) : fmt::format("{:.1f} h", time_s / 3600);
}

std::string in_words_bytes(double bytes) {
    return bytes < 1e9 ? fmt::format("{:.1f} MB", bytes / 1e6) : fmt::format("{:.1f} GB", bytes / 1e9);
}

double total_bytes(const std::vector<FileRecord>& files) {
    return std::transform_reduce(files.begin(), files.end(), 0.0, std::plus(),
                                 [](const FileRecord& file) { return file.bytes; });
}

/// The size of some scenes. A transient of a moving room costs a render for each channel.
struct Amount {
    double renders = 0, views = 0;

    void operator+=(Amount more) { *this = {renders + more.renders, views + more.views}; }
};

Amount amount_of(const Recipe& recipe, const PlannedScene& scene) {
    const size_t slices = scene.room && scene.room->moving ? std::max<size_t>(recipe.cameras[0].channels.size(), 1) : 1;
    return {1.0 * scene.transient_count() * slices, 1.0 * scene.transient_count()};
}

class Run {
public:
    Run(const Recipe& recipe, const fs::path& folder, const GenerateOptions& options)
        : recipe_(recipe), store_(folder), options_(options) {
        store_.prepare(recipe);
        std::vector<const PlannedScene*> recorded;
        for (size_t index = 0; index < recipe.scenes.size(); ++index) {
            const PlannedScene& scene = recipe.scenes[index];
            const bool is_own = index % options.shard_count == options.shard;
            const bool is_recorded = store_.current_record(scene).has_value();
            if (is_own) (is_recorded ? recorded : own_).push_back(&scene);
            if (is_recorded) continue;
            if (is_own) own_work_ += amount_of(recipe, scene);
            if (!exists(store_.record_path(scene.name))) new_work_ += amount_of(recipe, scene);
        }
        // Those that are recorded need only be checked for changes, which can wait until the lanes open.
        unrecorded_ = own_.size();
        own_.insert(own_.end(), recorded.begin(), recorded.end());
    }

    GenerateReport finish() {
        const auto at_most_all = [&](std::string_view stage, double fraction) {
            if (options_.progress) options_.progress(stage, std::min(fraction, 1.0));  // a changed file is extra work
        };
        Progress progress(at_most_all, "generating", std::max(1.0, own_work_.renders));
        while (next_ < unrecorded_ && report_.made == 0) {
            const Clock::time_point start = Clock::now();
            const PlannedScene& scene = *own_[next_++];
            make(scene, progress);
            if (report_.made == 1) estimate(scene, std::chrono::duration<double>(Clock::now() - start).count());
        }
        // A few scenes at once, so that cores stay busy while one of them is meshed, saved or hashed.
        constexpr int most_lanes = 4;
        if (!options_.estimate_only)
            parallel_for(std::min(thread_count(), most_lanes), [&](size_t) { run_lane(progress); });
        report_.missing = store_.publish(recipe_, options_.shard_count == 1 && !options_.estimate_only).missing.size();
        std::ranges::sort(report_.failures);
        return report_;
    }

private:
    struct Stopped {};

    void run_lane(Progress& progress) {
        try {
            for (size_t index = next_++; index < own_.size(); index = next_++) make(*own_[index], progress);
        } catch (const Stopped&) {
            return;  // another lane has thrown the reason
        } catch (...) {
            stopping_ = true;
            throw;
        }
    }

    void say(const std::string& line) {
        const std::scoped_lock lock(mutex_);
        if (options_.notify && said_.insert(line).second) options_.notify(line);
    }

    void make(const PlannedScene& scene, Progress& progress) {
        const auto check_in = [&](std::string_view, double) {
            if (stopping_) throw Stopped();
            progress.advance(0);
        };
        check_in({}, 0);
        try {
            const SceneMaker maker(recipe_, scene, store_);
            for (const std::string& warning : maker.warnings()) say(warning);
            const bool is_done = maker.is_done();
            const int rendered = is_done ? 0 : maker.make(check_in, [&](const std::string& line) { say(line); });
            if (!is_done) progress.advance(amount_of(recipe_, scene).renders);
            const std::scoped_lock lock(mutex_);
            report_.rendered += rendered;
            ++(is_done ? report_.kept : report_.made);
        } catch (const InputError& error) {
            store_.withdraw(scene.name);  // what was made of it before is stale
            const std::string failure = fmt::format("{} failed: {}", scene.name, error.what());
            say(failure);
            const std::scoped_lock lock(mutex_);
            report_.failures.push_back(failure);
        }
    }

    /// From the first scene, since time and size depend on the machine, the cameras and the fields.
    void estimate(const PlannedScene& first, double time_s) {
        const Amount one = amount_of(recipe_, first);
        const SceneRecord record = store_.current_record(first).value_or(SceneRecord{});
        const double transient_bytes = total_bytes(record.transients), dataset_bytes = total_bytes(record.datasets);
        const double needed = std::max(0.0, transient_bytes * (new_work_.renders / one.renders - 1) +
                                                dataset_bytes * (new_work_.views / one.views - 1));
        const auto available = static_cast<double>(space(store_.folder()).available);
        say(fmt::format("Estimate from {}: {} more for this run, and {} more of disk for the whole set; {} is free.",
                        first.name, in_words_s(time_s * std::max(0.0, own_work_.renders / one.renders - 1)),
                        in_words_bytes(needed), in_words_bytes(available)));
        if (needed > available && !options_.estimate_only) {
            throw std::runtime_error(
                fmt::format("{}: the disk is too small: the set needs about {} more, and {} is free",
                            store_.folder().string(), in_words_bytes(needed), in_words_bytes(available)));
        }
    }

    const Recipe& recipe_;
    const Store store_;
    const GenerateOptions& options_;
    std::vector<const PlannedScene*> own_;
    size_t unrecorded_ = 0;       ///< how many at the start of `own_`
    Amount own_work_, new_work_;  ///< what this run lacks, and what no run has ever made
    std::atomic<size_t> next_ = 0;
    std::atomic<bool> stopping_ = false;
    std::mutex mutex_;  ///< guards what follows
    std::set<std::string> said_;
    GenerateReport report_;
};

}  // namespace

GenerateReport generate(const Recipe& recipe, const fs::path& folder, const GenerateOptions& options) {
    if (options.shard < 0 || options.shard >= options.shard_count) {
        reject("there is no shard {} of {}: they count from 0", options.shard, options.shard_count);
    }
    return Run(recipe, folder, options).finish();
}

size_t write_scene_files(const Recipe& recipe, const fs::path& folder, std::span<const std::string> only) {
    for (const std::string& name : only) {
        const auto is_it = [&](const PlannedScene& scene) { return scene.room && scene.name == name; };
        if (std::ranges::none_of(recipe.scenes, is_it))
            reject("the recipe has no room called {}; names are like room-000012", name);
    }
    make_folder(folder);
    size_t count = 0;
    for (const PlannedScene& scene : recipe.scenes) {
        if (!scene.room || (!only.empty() && std::ranges::count(only, scene.name) == 0)) continue;
        const Room room(*scene.room, scene.key);
        for (int index = 0; index < scene.transient_count(); ++index, ++count) {
            OutputFile(folder / (scene.transient_name(index) + ".yaml")).write(scene.scene_file(room, index));
        }
    }
    return count;
}

}  // namespace echolux
