// Records to and from JSON.
#include "datasets/recipes/records.h"

#include <libdeflate.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "core/file_formats.h"
#include "core/input_file.h"
#include "core/output_file.h"

namespace echolux {
namespace fs = std::filesystem;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FileRecord, path, bytes, crc32)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SceneRecord, name, scene_id, split, settings, seed, samples, transients, datasets)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Manifest, recipe, scenes, missing)

namespace {

constexpr FileFormat manifest_format{"Echolux manifest", 1};

void write_json(const fs::path& path, const nlohmann::json& json) {
    OutputFile(path).write(json.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
}

/// Our files hold no other numbers, and the library would cast a 2.5, -1 or 1e40 to whichever type it is asked for.
bool holds_only_counts(const nlohmann::json& json) {
    for (std::vector<const nlohmann::json*> unseen{&json}; !unseen.empty();) {
        const nlohmann::json& value = *unseen.back();
        unseen.pop_back();
        if (value.is_number() && !value.is_number_unsigned()) return false;
        if (value.is_structured())
            for (const nlohmann::json& member : value) unseen.push_back(&member);
    }
    return true;
}

bool stays_inside(const SceneRecord& record) {
    return std::ranges::all_of(record.files(), [](const FileRecord& file) {
        const fs::path path = file.path;
        return path.is_relative() && std::ranges::count(path, fs::path("..")) == 0;
    });
}

[[noreturn]] void refuse_damaged(const fs::path& path, std::string_view cause) {
    reject("{}: is damaged, or is not a manifest; generate writes it again: {}", path.string(), cause);
}

}  // namespace

FileRecord FileRecord::measure(const fs::path& folder, const std::string& path) {
    require_file(folder / path);
    std::ifstream file(folder / path, std::ios::binary);
    std::vector<char> block(size_t{1} << 18);
    FileRecord record{path};
    while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
        record.crc32 = libdeflate_crc32(record.crc32, block.data(), file.gcount());
        record.bytes += file.gcount();
    }
    return record;
}

std::optional<SceneRecord> SceneRecord::read(const fs::path& path) {
    std::ifstream file(path);
    if (!file) return std::nullopt;
    try {
        const auto json = nlohmann::json::parse(file);
        if (!holds_only_counts(json)) return std::nullopt;
        const auto record = json.get<SceneRecord>();
        return stays_inside(record) ? std::optional(record) : std::nullopt;
    } catch (const nlohmann::json::exception&) {
        return std::nullopt;
    }
}

void SceneRecord::write(const fs::path& path) const { write_json(path, *this); }

std::vector<FileRecord> SceneRecord::files() const {
    std::vector<FileRecord> all = transients;
    all.insert(all.end(), datasets.begin(), datasets.end());
    return all;
}

Manifest Manifest::read(const fs::path& path) {
    require_file(path);
    try {
        const auto json = nlohmann::json::parse(std::ifstream(path));
        if (const auto& version = json.at("format_version");
            version.is_number_unsigned() && version > manifest_format.version)
            throw NewerFile(path.string(), manifest_format, version.get<long>());
        if (!holds_only_counts(json)) refuse_damaged(path, "it holds a number that is not a count");
        auto manifest = json.get<Manifest>();
        if (!std::ranges::all_of(manifest.scenes, stays_inside))
            reject("{}: lists a file outside its folder", path.string());
        return manifest;
    } catch (const nlohmann::json::exception& error) {
        refuse_damaged(path, error.what());
    }
}

void Manifest::reject_newer(const fs::path& path) {
    try {
        read(path);
    } catch (const NewerFile&) {
        throw;
    } catch (const InputError&) {
        return;  // missing or damaged, and so written again
    }
}

void Manifest::write(const fs::path& path) const {
    nlohmann::json json = *this;
    json["format_version"] = manifest_format.version;
    write_json(path, json);
}

}  // namespace echolux
