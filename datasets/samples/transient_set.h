#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "datasets/samples/sampler.h"

namespace echolux {

inline constexpr size_t default_cache_bytes = size_t{1} << 30;

/// Transient files in the order of their names, with a cache of their prepared views. Any thread may use it.
class TransientSet {
public:
    /// A folder stands for what `list_sources` finds in it.
    explicit TransientSet(std::span<const std::filesystem::path> files_or_folders,
                          size_t cache_bytes = default_cache_bytes);

    size_t size() const { return files_.size(); }
    const std::vector<std::filesystem::path>& files() const { return files_; }
    CacheUse cache_use() const { return cache_.use(); }

    /// The whole transient, which shares the cache with the views.
    std::shared_ptr<const Transient> cached_transient(size_t position) const;
    /// Sample `index` uses the transient at `index` modulo the set's size.
    SampleViews views(const Sampler& sampler, uint64_t index, const FieldList& fields) const;
    Sample sample(const Sampler& sampler, SampleName name, const FieldList& fields) const {
        return sampler.sample(views(sampler, name.index, fields), name, fields);
    }

    /// The same wherever the same samples would be made: a hash of the files, the sampler and this program's version.
    std::string fingerprint(const Sampler& sampler) const;

private:
    Transient load(size_t position) const;
    SharedView view(const Sampler& sampler, size_t position, const FieldList& fields) const;

    std::vector<std::filesystem::path> files_;
    std::vector<uint64_t> file_hashes_;
    mutable Cache cache_;
};

}  // namespace echolux
