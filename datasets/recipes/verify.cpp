#include <map>
#include <set>

#include "core/error.h"
#include "core/parallel.h"
#include "datasets/recipes/generate.h"
#include "datasets/recipes/store.h"

namespace echolux {
namespace {

std::string fault_of(const Store& store, const FileRecord& file) {
    if (!is_regular_file(store.folder() / file.path)) return file.path + ": is missing; generate makes it again";
    if (FileRecord::measure(store.folder(), file.path) == file) return {};
    return file.path + ": differs from its checksum; delete it, and generate makes it again";
}

}  // namespace

VerifyReport verify(const std::filesystem::path& folder, const ProgressListener& listener) {
    const Store store(folder);
    const Manifest manifest = Manifest::read(store.manifest_path());
    VerifyReport report{manifest.scenes.size()};
    for (const std::string& name : manifest.missing) report.problems.push_back(name + ": has not been generated");

    std::vector<FileRecord> files;
    std::map<std::string, const SceneRecord*> first_with_id;
    std::vector<std::string> splits;
    for (const SceneRecord& scene : manifest.scenes) {
        std::ranges::copy(scene.files(), std::back_inserter(files));
        splits.push_back(scene.split);
        const SceneRecord& twin = *first_with_id.try_emplace(scene.scene_id, &scene).first->second;
        if (twin.split != scene.split) {
            report.problems.push_back(fmt::format("{} in {} and {} in {} are the same scene", twin.name, twin.split,
                                                  scene.name, scene.split));
        }
    }
    report.files = files.size();

    std::vector<std::string> faults(files.size());
    Progress progress(listener, "verifying", files.size());
    parallel_for(files.size(), [&](size_t index) {
        faults[index] = fault_of(store, files[index]);
        progress.advance();
    });
    std::ranges::copy_if(faults, std::back_inserter(report.problems),
                         [](const std::string& fault) { return !fault.empty(); });

    // A copy in the wrong folder would put a scene in two splits behind the manifest's back.
    std::set<std::string> listed;
    for (const FileRecord& file : files) listed.insert(file.path);
    for (const std::string& path : store.data_files(splits)) {
        if (!listed.contains(path) && !is_unfinished(path))
            report.problems.push_back(path + ": is not in the manifest");
    }
    return report;
}

}  // namespace echolux
