#include "datasets/samples/transient_set.h"

#include <fstream>

#include "core/error.h"
#include "core/input_file.h"
#include "core/transient_file.h"
#include "datasets/exchange/view_folder.h"
#include "datasets/folders.h"
#include "datasets/views/light_field_source.h"

namespace echolux {
namespace fs = std::filesystem;
namespace {

/// Of the size and both ends: reading all of every file would keep a large set from starting for minutes.
uint64_t quick_hash(const fs::path& path) {
    if (std::error_code absent; is_directory(path, absent)) {
        RandomKey key(0);
        for (const fs::path& file : view_folder_files(path)) key = key.with(quick_hash(file));
        return key.bits();
    }
    require_file(path);
    const size_t size = file_size(path);
    std::string piece(std::min<size_t>(size, 4096), '\0');
    std::ifstream file(path, std::ios::binary);
    RandomKey key(size);
    for (const size_t start : {size_t{0}, size - piece.size()}) {
        file.seekg(start).read(piece.data(), piece.size());
        key = key.with(piece);
    }
    return key.bits();
}

}  // namespace

TransientSet::TransientSet(std::span<const fs::path> files_or_folders, size_t cache_bytes)
    : files_(list_sources(files_or_folders)), cache_(cache_bytes) {
    for (fs::path& file : files_) file_hashes_.push_back(quick_hash(file));
}

Transient TransientSet::load(size_t position) const {
    if (quick_hash(files_[position]) != file_hashes_[position]) {
        reject("{}: has changed since the set was opened", files_[position].string());
    }
    return load_source(files_[position]);
}

std::shared_ptr<const Transient> TransientSet::cached_transient(size_t position) const {
    return cache_.get(RandomKey(position).with("whole"), [&] { return load(position); }, transient_bytes);
}

SharedView TransientSet::view(const Sampler& sampler, size_t position, const FieldList& fields) const {
    bool loaded = false;
    try {
        return sampler.view(cache_, RandomKey(position), fields, [&] {
            auto transient = std::make_shared<const Transient>(load(position));
            loaded = true;
            return transient;
        });
    } catch (const InputError& error) {
        if (!loaded) throw;  // it names the file already
        reject("{}: {}", files_[position].string(), error.what());
    }
}

SampleViews TransientSet::views(const Sampler& sampler, uint64_t index, const FieldList& fields) const {
    const size_t position = index % size();
    SampleViews views{view(sampler, position, fields)};
    if (position + 1 < size()) views.next = [=, this] { return view(sampler, position + 1, fields); };
    if (size() > 1) {
        views.any_other = [=, this](Random& random) {
            return view(sampler, (position + 1 + random.below(size() - 1)) % size(), fields);
        };
    }
    return views;
}

std::string TransientSet::fingerprint(const Sampler& sampler) const {
    const Augmentation& augmentation = sampler.augmentation();
    RandomKey key = sampler.camera_key().with(ECHOLUX_VERSION).with(augmentation.yaml);
    for (const uint64_t hash : file_hashes_) key = key.with(hash);
    if (augmentation.texture) {
        for (const fs::path& picture : augmentation.texture->pictures) key = key.with(quick_hash(picture));
    }
    return fmt::format("{:016x}", key.bits());
}

}  // namespace echolux
