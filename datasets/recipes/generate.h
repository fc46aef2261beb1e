#pragma once

#include "datasets/recipes/recipe.h"

namespace echolux {

struct GenerateOptions {
    /// This run takes every scene whose place in the recipe leaves `shard` when divided by `shard_count`.
    int shard = 0, shard_count = 1;
    bool estimate_only = false;  ///< stop after the first scene, from which the estimate is made
    ProgressListener progress;
    /// Hears the estimate, each warning once, and each failure. Any thread may call it, but never two at once.
    std::function<void(std::string_view line)> notify;
};

struct GenerateReport {
    size_t made = 0, kept = 0;  ///< scenes of this run's share
    size_t rendered = 0;        ///< transients
    size_t missing = 0;         ///< scenes that the whole set still lacks
    std::vector<std::string> failures;
};

/// Makes what the folder lacks of the recipe. A scene with bad input is reported and the rest go on; a fault of the
/// machine, such as a full disk, throws.
GenerateReport generate(const Recipe& recipe, const std::filesystem::path& folder, const GenerateOptions& options = {});

/// Writes every view of the recipe's rooms, or of those named, as a scene file. Returns how many.
size_t write_scene_files(const Recipe& recipe, const std::filesystem::path& folder, std::span<const std::string> only);

struct VerifyReport {
    size_t scenes = 0, files = 0;
    std::vector<std::string> problems;
};

/// Checks that the set is complete, that every file matches its checksum, and that no scene is in two splits.
VerifyReport verify(const std::filesystem::path& folder, const ProgressListener& listener = {});

}  // namespace echolux
