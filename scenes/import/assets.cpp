#include "scenes/import/assets.h"

#include "core/error.h"
#include "core/parallel.h"
#include "scenes/files.h"
#include "scenes/import/model.h"

namespace echolux {
namespace fs = std::filesystem;

template <typename Key, typename Value, typename Load>
const Value& Assets::load_once(std::map<Key, Slot<Value>>& slots, const Key& key, Load load) {
    std::unique_lock all(mutex_);
    Slot<Value>& slot = slots[key];
    all.unlock();
    const std::scoped_lock one(slot.mutex);
    return slot.value ? *slot.value : slot.value.emplace(load());
}

const std::vector<Part>& Assets::model(const ModelRequest& request) {
    return load_once(models_, request, [&] {
        const fs::path path = find_file(request.path);
        note_file(path);
        return load_model({path, request.normals, request.own_materials}, *this);
    });
}

std::shared_ptr<const Texture> Assets::texture(const fs::path& path) {
    const fs::path found = find_file(path);
    note_file(found);
    return load_once(textures_, found, [&] { return Texture::load(found); });
}

void Assets::preload(const std::vector<ModelRequest>& models, const std::vector<fs::path>& textures) {
    parallel_for(textures.size() + models.size(), [&](size_t index) {
        try {
            if (index < textures.size()) {
                texture(textures[index]);
            } else {
                model(models[index - textures.size()]);
            }
        } catch (const InputError&) {
            return;
        }
    });
}

void Assets::warn(std::string warning) {
    const std::scoped_lock lock(mutex_);
    warnings_.insert(std::move(warning));
}

void Assets::note_file(const fs::path& path) {
    const std::scoped_lock lock(mutex_);
    files_.insert(path);
}

void Assets::check_size(const Object& object, const fs::path& path) {
    const Transform box = object.world_from_box();
    const double longest_m = 2 * std::max({length(box.x_axis), length(box.y_axis), length(box.z_axis)});
    const std::scoped_lock lock(mutex_);
    if (longest_m > largest_model_m_.first) largest_model_m_ = {longest_m, path};
}

void Assets::report_to(Scene& scene) const {
    constexpr double suspect_m = 50, millimetres_above = 1500;
    scene.source_files.insert(scene.source_files.end(), files_.begin(), files_.end());
    scene.warnings.assign(warnings_.begin(), warnings_.end());
    if (const auto& [longest_m, path] = largest_model_m_; longest_m > suspect_m) {
        const bool in_mm = longest_m > millimetres_above;
        scene.warnings.push_back(fmt::format("{}: is {:.0f} m across, which suggests {}; if so, scale it by {}",
                                             path.string(), longest_m, in_mm ? "millimetres" : "centimetres",
                                             in_mm ? 0.001 : 0.01));
    }
}

}  // namespace echolux
