#pragma once

#include "datasets/recipes/records.h"

namespace echolux {

struct PlannedScene;
struct Recipe;

/// The output folder of a recipe. Many processes may fill it at once with no lock, because each scene has files of
/// its own and every file appears whole. Paths that are strings lie within the folder.
class Store {
public:
    explicit Store(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// Whether the folder uses this name itself, so that no split may.
    static bool is_reserved(std::string_view name);
    static std::string transient_path(const std::string& split, const std::string& name, uint64_t fingerprint);

    const std::filesystem::path& folder() const { return folder_; }
    std::filesystem::path manifest_path() const { return folder_ / "manifest.json"; }
    std::filesystem::path record_path(const std::string& scene) const;

    /// Makes the folder. Refuses one where something other than `generate` has put files that would be in the way.
    void prepare(const Recipe& recipe) const;
    /// The scene's record, if it was made as the recipe now asks.
    std::optional<SceneRecord> current_record(const PlannedScene& planned) const;
    bool has_all_files(const SceneRecord& record) const;

    /// Takes a scene out of the set. Its datasets are deleted, since they cost little, and its transients set aside.
    void withdraw(const std::string& scene) const;
    /// Puts back a transient that was set aside. True if it is then in its place.
    bool recall(const std::string& transient) const;

    /// The files in the folders of splits and transients.
    std::vector<std::string> data_files(const std::vector<std::string>& splits) const;
    /// Writes the manifest. If it is complete, or `alone` says that nobody else is at work, also clears out whatever
    /// is no part of the set.
    Manifest publish(const Recipe& recipe, bool alone) const;

private:
    Manifest survey(const Recipe& recipe) const;
    void set_aside(const std::string& file) const;
    void clear_out(const Manifest& manifest, const std::vector<std::string>& files) const;

    std::filesystem::path folder_;
};

/// Whether a file is one that a process was still writing.
inline bool is_unfinished(const std::filesystem::path& path) {
    return path.filename().string().starts_with(".echolux-") && path.extension() == ".partial";
}

}  // namespace echolux
