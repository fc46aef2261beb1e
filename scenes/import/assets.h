#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "core/picture_file.h"
#include "scenes/scene.h"

namespace echolux {

/// A model file and how to take it.
struct ModelRequest {
    /// `smooth` is `as_stored`, with normals averaged over the faces where the file has none.
    enum class Normals { as_stored, flat, smooth };

    std::filesystem::path path;
    Normals normals = Normals::as_stored;
    bool own_materials = true;

    auto operator<=>(const ModelRequest&) const = default;
};

/// The models and pictures of one scene, each loaded once, and what had to be left out of them. Any thread may ask.
class Assets {
public:
    const std::vector<Part>& model(const ModelRequest& request);
    std::shared_ptr<const Texture> texture(const std::filesystem::path& path);

    /// What `load` returns. If its picture is missing or of an unknown format, null, and a warning that
    /// starts with `consequence`. A damaged picture stays an error.
    template <typename Load>
    auto unless_missing(std::string_view consequence, Load load) -> decltype(load()) {
        try {
            return load();
        } catch (const DamagedPicture&) {
            throw;
        } catch (const InputError& error) {
            warn(fmt::format("{}: {}", consequence, error.what()));
            return nullptr;
        }
    }

    /// Parsing files is most of a large scene's loading time, so they load in parallel beforehand. A file that fails
    /// is passed over here, and fails again when it is asked for, where the caller can say which line named it.
    void preload(const std::vector<ModelRequest>& models, const std::vector<std::filesystem::path>& textures = {});

    /// The same words are kept once.
    void warn(std::string warning);
    void note_file(const std::filesystem::path& path);
    /// Warns if a model, as placed, is so large that its unit is probably not the metre.
    void check_size(const Object& object, const std::filesystem::path& path);
    /// Hands over the warnings and the names of all the files.
    void report_to(Scene& scene) const;

private:
    template <typename Value>
    struct Slot {
        std::mutex mutex;
        std::optional<Value> value;
    };
    template <typename Key, typename Value, typename Load>
    const Value& load_once(std::map<Key, Slot<Value>>& slots, const Key& key, Load load);

    std::mutex mutex_;
    std::map<ModelRequest, Slot<std::vector<Part>>> models_;
    std::map<std::filesystem::path, Slot<std::shared_ptr<const Texture>>> textures_;
    std::set<std::filesystem::path> files_;
    std::set<std::string> warnings_;
    std::pair<double, std::filesystem::path> largest_model_m_;
};

}  // namespace echolux
