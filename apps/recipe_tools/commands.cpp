#include "apps/recipe_tools/commands.h"

#include "apps/terminal.h"
#include "core/error.h"
#include "datasets/recipes/generate.h"

namespace echolux {
namespace {

/// The arguments that name a recipe and where its output goes.
struct RecipeArguments {
    explicit RecipeArguments(CommandLine& line) {
        line.required("RECIPE", &name, "A recipe file, or a preset such as two-minutes");
        line.output(folder, "The folder to fill");
        line.optional("--seed", &seed, "In place of the recipe's");
    }
    Recipe load() const { return Recipe::load(name, seed); }

    std::string name;
    std::filesystem::path folder;
    std::optional<uint64_t> seed;
};

void read_shard(std::string_view text, GenerateOptions& options) {
    const size_t slash = text.find('/');
    if (slash == std::string_view::npos) reject("--shard: expected I/N, as in 0/8, but found {}", excerpt(text));
    options.shard = parse_integer("--shard I/N", text.substr(0, slash));
    options.shard_count = parse_integer("--shard I/N", text.substr(slash + 1));
}

void generate_command(CommandLine& line) {
    RecipeArguments recipe(line);
    GenerateOptions options{.progress = progress_bar(), .notify = notify};
    std::string shard = "0/1";
    line.optional("--shard", &shard, "I/N: do part I of N, counting from 0");
    line.optional("--estimate", &options.estimate_only,
                  "Make one scene, print the time and disk that the rest needs, and stop");
    line.parse();
    read_shard(shard, options);

    const GenerateReport report = generate(recipe.load(), recipe.folder, options);
    clear_progress_bar();
    fmt::print("{}: made {} scenes with {} renders, and kept {}. {}\n", recipe.folder.string(), report.made,
               report.rendered, report.kept,
               report.missing == 0 ? "The set is complete." : fmt::format("The set still lacks {}.", report.missing));
    if (!report.failures.empty()) reject("{} of the scenes failed, as said above", report.failures.size());
}

void scenes_command(CommandLine& line) {
    RecipeArguments recipe(line);
    std::vector<std::string> only;
    line.optional("--only", &only, "Names of rooms, such as room-000012");
    line.parse();
    const Recipe loaded = recipe.load();
    if (std::ranges::all_of(loaded.scenes, [](const PlannedScene& scene) { return !scene.room; }))
        reject("{}: generates no rooms; its scenes are files already", recipe.name);
    fmt::print("{}: wrote {} scene files\n", recipe.folder.string(), write_scene_files(loaded, recipe.folder, only));
}

void verify_command(CommandLine& line) {
    std::filesystem::path folder;
    line.required("DIR", &folder, "A folder that generate filled");
    line.parse();
    const VerifyReport report = verify(folder, progress_bar());
    for (const std::string& problem : report.problems) notify(problem);
    if (!report.problems.empty()) reject("{}: problems found: {}", folder.string(), report.problems.size());
    clear_progress_bar();
    fmt::print("{}: {} scenes in {} files are complete and intact\n", folder.string(), report.scenes, report.files);
}

}  // namespace

std::vector<Command> recipe_commands() {
    return {{"generate", "Render and simulate a whole dataset from a recipe", generate_command},
            {"scenes", "Write a recipe's generated rooms as scene files", scenes_command},
            {"verify", "Check a generated dataset's files and splits", verify_command}};
}

}  // namespace echolux
