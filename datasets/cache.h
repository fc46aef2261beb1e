#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <unordered_map>

#include "core/lens.h"
#include "core/random.h"

namespace echolux {

struct CacheUse {
    size_t capacity_bytes = 0, bytes = 0, hits = 0, misses = 0;
};

/// Keeps the most recently used values, up to a number of bytes. Any thread may use it, and so may a forked child.
class Cache {
public:
    explicit Cache(size_t capacity_bytes) : use_{capacity_bytes} {}

    /// The value under `key`, or else what `make()` returns. `measure(value)` is its size in bytes. Two threads that
    /// miss at once both make the value, so no thread ever waits for another.
    template <typename Make, typename Measure, typename Value = std::invoke_result_t<Make>>
    std::shared_ptr<const Value> get(RandomKey key, Make make, Measure measure) {
        if (const auto found = find(key.bits())) return std::static_pointer_cast<const Value>(found);
        const auto value = std::make_shared<const Value>(make());
        insert({key.bits(), value, measure(*value)});
        return value;
    }
    /// For a value that knows its `bytes()`.
    template <typename Make>
    auto get(RandomKey key, Make make) {
        return get(key, make, [](const auto& value) { return value.bytes(); });
    }

    CacheUse use() const;

private:
    struct Entry {
        uint64_t key;
        std::shared_ptr<const void> value;
        size_t bytes;
    };

    std::shared_ptr<const void> find(uint64_t key);
    void insert(Entry entry);

    std::list<Entry> entries_;  ///< the most recently used first
    std::unordered_map<uint64_t, std::list<Entry>::iterator> places_;
    CacheUse use_;
};

/// The process's cache of tables that depend on a lens or a camera, and on no transient.
Cache& table_cache();

/// A key that also names the lens.
RandomKey with_lens(RandomKey key, const Lens& lens);

/// In bytes.
template <typename... Images>
size_t memory_of(const Images&... images) {
    return (images.values().size_bytes() + ...);
}

}  // namespace echolux
