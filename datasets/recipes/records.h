#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace echolux {

struct FileRecord {
    std::string path;  ///< within the output folder
    uint64_t bytes = 0;
    uint32_t crc32 = 0;

    static FileRecord measure(const std::filesystem::path& folder, const std::string& path);
    bool operator==(const FileRecord&) const = default;
};

/// What was made of one scene. It is written after the files that it lists, so it proves them whole.
struct SceneRecord {
    std::string name, scene_id, split;
    std::string settings;  ///< a hash of what the recipe said
    uint64_t seed = 0;     ///< of its samples
    uint64_t samples = 0;  ///< in each dataset file
    std::vector<FileRecord> transients, datasets;

    /// Nothing if the file is missing or damaged: the scene is then made again.
    static std::optional<SceneRecord> read(const std::filesystem::path& path);
    void write(const std::filesystem::path& path) const;
    std::vector<FileRecord> files() const;
    bool operator==(const SceneRecord&) const = default;
};

struct Manifest {
    std::string recipe;  ///< as YAML
    std::vector<SceneRecord> scenes;
    std::vector<std::string> missing;  ///< the scenes that are not made yet

    static Manifest read(const std::filesystem::path& path);
    /// Throws a NewerFile if a later release wrote it.
    static void reject_newer(const std::filesystem::path& path);
    void write(const std::filesystem::path& path) const;
    bool operator==(const Manifest&) const = default;
};

}  // namespace echolux
