#include "datasets/recipes/store.h"

#include <set>

#include "core/error.h"
#include "datasets/folders.h"
#include "datasets/recipes/recipe.h"

namespace echolux {
namespace fs = std::filesystem;
namespace {

constexpr const char *transients = "transients", *records = "records", *unused = "unused";

/// Sorted, and none if the folder is missing.
std::set<std::string> names_in(const fs::path& folder) {
    std::error_code missing;
    std::set<std::string> names;
    for (const auto& entry : fs::directory_iterator(folder, missing)) names.insert(entry.path().filename());
    return names;
}

std::vector<std::string> split_names(const Recipe& recipe) {
    std::vector<std::string> names;
    names.reserve(recipe.splits.size());
    for (const auto& [name, share] : recipe.splits) names.push_back(name);
    return names;
}

/// False if there is nothing to move, as when another process has just moved it.
bool move_file(const fs::path& from, const fs::path& to) {
    if (!exists(from)) return false;
    create_directories(to.parent_path());
    std::error_code error;
    rename(from, to, error);
    if (error && error != std::errc::no_such_file_or_directory)
        throw fs::filesystem_error("cannot move", from, to, error);
    return !error;
}

}  // namespace

bool Store::is_reserved(std::string_view name) { return name == transients || name == records || name == unused; }

std::string Store::transient_path(const std::string& split, const std::string& name, uint64_t fingerprint) {
    return fmt::format("{}/{}/{}.{:016x}.h5", transients, split, name, fingerprint);
}

fs::path Store::record_path(const std::string& scene) const { return folder_ / records / (scene + ".json"); }

void Store::prepare(const Recipe& recipe) const {
    Manifest::reject_newer(manifest_path());
    // Looked for in this order, since a shard that starts first makes the records' folder before any file.
    std::vector<std::string> in_the_way = data_files(split_names(recipe));
    std::error_code error;
    if (exists(manifest_path(), error)) in_the_way.push_back(manifest_path().filename());
    if (!in_the_way.empty() && !exists(folder_ / records)) {
        reject("{}: holds {}, which generate did not write; choose another folder", folder_.string(),
               in_the_way.front());
    }
    make_folder(folder_ / records);
}

std::optional<SceneRecord> Store::current_record(const PlannedScene& planned) const {
    const std::optional<SceneRecord> record = SceneRecord::read(record_path(planned.name));
    return record && record->settings == fmt::format("{:016x}", planned.settings) ? record : std::nullopt;
}

bool Store::has_all_files(const SceneRecord& record) const {
    return std::ranges::all_of(record.files(), [&](const FileRecord& file) {
        std::error_code missing;
        return file_size(folder_ / file.path, missing) == file.bytes;
    });
}

void Store::set_aside(const std::string& file) const {
    // A transient's name says what it shows, so its split does not matter. Anything else keeps its whole path.
    const bool is_transient = *fs::path(file).begin() == transients;
    move_file(folder_ / file, folder_ / unused / (is_transient ? fs::path(file).filename() : fs::path(file)));
}

void Store::withdraw(const std::string& scene) const {
    const std::optional<SceneRecord> record = SceneRecord::read(record_path(scene));
    if (record) {
        for (const FileRecord& file : record->datasets) remove(folder_ / file.path);
        for (const FileRecord& file : record->transients) set_aside(file.path);
    }
    remove(record_path(scene));
}

bool Store::recall(const std::string& transient) const {
    const fs::path place = folder_ / transient;
    return exists(place) || move_file(folder_ / unused / place.filename(), place);
}

std::vector<std::string> Store::data_files(const std::vector<std::string>& splits) const {
    std::set<std::string> all_splits = names_in(folder_ / transients);
    all_splits.insert(splits.begin(), splits.end());
    std::vector<std::string> files;
    for (const std::string& split : all_splits) {
        for (const fs::path& inner : {fs::path(split), fs::path(transients) / split}) {
            for (const std::string& name : names_in(folder_ / inner)) {
                if (name.ends_with(".h5") || is_unfinished(name)) files.push_back(inner / name);
            }
        }
    }
    return files;
}

Manifest Store::survey(const Recipe& recipe) const {
    Manifest manifest{recipe.yaml};
    for (const PlannedScene& planned : recipe.scenes) {
        if (const auto record = current_record(planned)) {
            manifest.scenes.push_back(*record);
        } else {
            manifest.missing.push_back(planned.name);
        }
    }
    return manifest;
}

void Store::clear_out(const Manifest& manifest, const std::vector<std::string>& files) const {
    std::set<fs::path> wanted;
    for (const SceneRecord& record : manifest.scenes) {
        wanted.insert(record_path(record.name));
        for (const FileRecord& file : record.files()) wanted.insert(folder_ / file.path);
    }
    for (const fs::path file : files) {
        if (is_unfinished(file)) {
            remove(folder_ / file);
        } else if (!wanted.contains(folder_ / file)) {
            file.extension() == ".json" ? withdraw(file.stem()) : set_aside(file);
        }
    }
}

Manifest Store::publish(const Recipe& recipe, bool alone) const {
    // Listed before the survey: if that finds every scene done, nobody is still writing any of these.
    std::vector<std::string> files;
    for (const std::string& name : names_in(folder_ / records)) files.push_back(fs::path(records) / name);
    for (const std::string& name : names_in(folder_)) {
        if (alone && is_unfinished(name)) files.push_back(name);
    }
    std::ranges::copy(data_files(split_names(recipe)), std::back_inserter(files));

    Manifest manifest = survey(recipe);
    if (alone || manifest.missing.empty()) clear_out(manifest, files);
    // Another shard may finish meanwhile, and our write may replace its newer one. Looking again puts that right.
    for (Manifest written; written != manifest; manifest = survey(recipe)) {
        manifest.write(manifest_path());
        written = manifest;
    }
    return manifest;
}

}  // namespace echolux
