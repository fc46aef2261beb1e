#include "core/presets.h"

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
    const std::filesystem::path path = folder / name;
    std::error_code unreadable;
    if (!path.has_extension() && !exists(path, unreadable)) {
        reject("{}: is neither a file nor one of the built-in {}; {}", name, kind, suggest(name, preset_names(kind)));
    }
    return Config::load(path);
}

}  // namespace echolux
