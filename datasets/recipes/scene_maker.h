#pragma once

#include "datasets/recipes/recipe.h"
#include "datasets/recipes/store.h"

namespace echolux {

/// Brings one scene of a recipe up to date in the output folder, and does no work twice.
class SceneMaker {
public:
    SceneMaker(const Recipe& recipe, const PlannedScene& planned, const Store& store);

    /// Whether the folder already has it, made from the scene as it is now.
    bool is_done() const;
    /// Returns how many transients it had to render.
    int make(const ProgressListener& listener, const std::function<void(const std::string&)>& warn) const;
    const std::vector<std::string>& warnings() const { return first_.warnings; }

private:
    Scene load(int index) const;
    RenderOptions options_for(int index) const;
    std::string path_of(const Scene& scene, int index) const;
    bool can_reuse(const std::string& transient) const;
    std::vector<FileRecord> simulate_all(const SceneRecord& record, const ProgressListener& listener) const;

    const Recipe& recipe_;
    const PlannedScene& planned_;
    const Store& store_;
    std::optional<Room> room_;
    Scene first_;
    std::string split_;
};

}  // namespace echolux
