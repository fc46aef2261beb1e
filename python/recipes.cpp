#include "datasets/recipes/generate.h"
#include "python/bindings.h"

namespace echolux {

void bind_recipes(nb::module_& module) {
    module.def("count_scenes", [](const std::string& recipe) {
        return without_gil([&] { return Recipe::load(recipe).scenes.size(); });
    });
    module.def(
        "generate", [](const std::string& recipe, const std::filesystem::path& folder, int shard, int shard_count) {
            std::vector<std::string> notes;
            const GenerateOptions options{.shard = shard,
                                          .shard_count = shard_count,
                                          .progress = interruptible(),
                                          .notify = [&](std::string_view line) { notes.emplace_back(line); }};
            const GenerateReport report = without_gil([&] { return generate(Recipe::load(recipe), folder, options); });
            return std::tuple(report.made, report.kept, report.rendered, report.missing, report.failures, notes);
        });
    module.def(
        "verify",
        [](const std::filesystem::path& folder) {
            return without_gil([&] { return verify(folder, interruptible()).problems; });
        },
        nb::arg("folder"), "What is wrong with a folder that generate filled; an empty list if nothing is.");
}

}  // namespace echolux
