#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "datasets/samples/sampler.h"
#include "renderer/render.h"
#include "scenes/rooms/room.h"

namespace echolux {

/// One scene that a recipe asks for: a file, or a room with its views.
struct PlannedScene {
    std::string name;  ///< begins the names of its files
    RandomKey key{0};
    /// A hash of all that the recipe says of it. How many other scenes there are has no part in it.
    uint64_t settings = 0;

    std::filesystem::path file;
    std::shared_ptr<const RoomSettings> room;
    int views = 1;
    double split_draw = 0;  ///< of a room, from 0 to 1

    int frames() const { return room ? room->frames : 1; }
    int transient_count() const { return views * frames(); }
    /// Sorts by view and then by frame.
    std::string transient_name(int index) const;
    std::string scene_file(const Room& made, int index) const {
        return made.scene_file(index / frames(), index % frames());
    }
};

/// A whole dataset, as docs/generate.md describes its file.
struct Recipe {
    /// A preset's name or a YAML file. `seed` replaces its own.
    static Recipe load(std::string_view name, std::optional<uint64_t> seed = {});

    uint64_t seed = 0;
    std::vector<PlannedScene> scenes;
    std::vector<Camera> cameras;
    std::vector<std::string> camera_names;
    Augmentation augmentation;
    std::vector<std::string> fields;
    int samples_per_view = 1;
    RenderOptions render;
    std::optional<int> max_bounces;                      ///< in place of each scene's own
    std::vector<std::pair<std::string, double>> splits;  ///< by name, with shares that sum to 1
    std::string yaml;

    /// Files are split by the scene's id, so that two files of one geometry stay together.
    const std::string& split_of(const PlannedScene& planned, const Scene& scene) const;
    /// Those of `fields` that this camera has.
    std::vector<std::string> fields_of(const Camera& camera) const;
};

}  // namespace echolux
