#include "core/presets.h"

#include <algorithm>
#include <array>

#include "core/error.h"

namespace echolux {
namespace {

struct Preset {
    std::string_view file, yaml;

    std::string_view kind() const { return file.substr(0, file.find('/')); }
    std::string_view name() const { return file.substr(0, file.rfind('.')).substr(file.find('/') + 1); }
};

const std::initializer_list<Preset> presets = {
#include "presets.inc"
#include "scenes.inc"
};

struct FileKind {
    std::string_view name, noun;
    std::array<std::string_view, 4> own_keys;

    bool fits(const Config& config) const {
        return std::ranges::any_of(own_keys, [&](std::string_view key) { return config.has(key); });
    }
};

constexpr FileKind file_kinds[] = {{"scenes", "a scene", {"view", "objects", "lights", "id"}},
                                   {"cameras", "a camera", {"type", "extends", "frequencies_hz", "sensor"}},
                                   {"recipes", "a recipe", {"scenes", "split", "samples_per_view", "fields"}},
                                   {"augmentations", "an augmentation", {"texture", "motion", "jitter", "flip"}}};

}  // namespace

std::vector<std::string_view> preset_names(std::string_view kind) {
    std::vector<std::string_view> names;
    for (const Preset& preset : presets) {
        if (preset.kind() == kind) names.push_back(preset.name());
    }
    return names;
}

Config load_preset_or_file(std::string_view kind, std::string_view name, const std::filesystem::path& folder) {
    for (const Preset& preset : presets) {
        if (preset.kind() != kind || preset.name() != lower_case(name)) continue;
        return Config::parse(preset.yaml, fmt::format("configs/{}", preset.file));
    }
    if (name.empty()) reject("the name is empty; {}", suggest(name, preset_names(kind)));
    const std::filesystem::path path = folder / name;
    std::error_code unreadable;
    if (!path.has_extension() && !exists(path, unreadable)) {
        reject("{}: is neither a file nor one of the built-in {}; {}", name, kind, suggest(name, preset_names(kind)));
    }
    return Config::load(path);
}

Config load_preset_or_file(std::string_view kind, const Config& setting) {
    const bool is_preset = std::ranges::count(preset_names(kind), lower_case(setting.text())) > 0;
    const std::filesystem::path path = is_preset ? std::filesystem::path(setting.text()) : setting.path();
    std::error_code absent;
    if (!is_preset && !path.has_extension() && !exists(path, absent)) setting.choice(preset_names(kind));
    try {
        return is_preset ? load_preset_or_file(kind, path.string()) : Config::load(path);
    } catch (const InputError& error) {
        setting.fail(error.what());
    }
}

std::string_view kind_of(const Config& config) {
    const FileKind* found = std::ranges::find_if(file_kinds, [&](const FileKind& kind) { return kind.fits(config); });
    return found == std::end(file_kinds) ? "" : found->name;
}

void require_kind(const Config& config, std::string_view kind) {
    const auto named = [](std::string_view name) { return std::ranges::find(file_kinds, name, &FileKind::name); };
    if (!named(kind)->fits(config) && !kind_of(config).empty())
        config.fail(fmt::format("this is {}, but {} is needed here", named(kind_of(config))->noun, named(kind)->noun));
}

}  // namespace echolux
