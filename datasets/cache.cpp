#include "datasets/cache.h"

#include <pthread.h>

#include <bit>
#include <mutex>

namespace echolux {
namespace {

constexpr size_t table_cache_bytes = size_t{256} << 20;

/// One lock for all caches: it is held only for moments, and across fork.
std::mutex cache_mutex;
[[maybe_unused]] const int held_across_fork =
    pthread_atfork([] { cache_mutex.lock(); }, [] { cache_mutex.unlock(); }, [] { cache_mutex.unlock(); });

}  // namespace

CacheUse Cache::use() const {
    const std::scoped_lock lock(cache_mutex);
    return use_;
}

std::shared_ptr<const void> Cache::find(uint64_t key) {
    const std::scoped_lock lock(cache_mutex);
    const auto place = places_.find(key);
    ++(place == places_.end() ? use_.misses : use_.hits);
    if (place == places_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, place->second);
    return place->second->value;
}

void Cache::insert(Entry entry) {
    std::list<Entry> evicted;  // freed after the lock is released
    const std::scoped_lock lock(cache_mutex);
    if (entry.bytes > use_.capacity_bytes || places_.contains(entry.key)) return;
    use_.bytes += entry.bytes;
    while (use_.bytes > use_.capacity_bytes) {
        use_.bytes -= entries_.back().bytes;
        places_.erase(entries_.back().key);
        evicted.splice(evicted.end(), entries_, std::prev(entries_.end()));
    }
    entries_.push_front(std::move(entry));
    places_[entries_.front().key] = entries_.begin();
}

Cache& table_cache() {
    static Cache& cache = *new Cache(table_cache_bytes);  // never destroyed, since threads may outlive main
    return cache;
}

RandomKey with_lens(RandomKey key, const Lens& lens) {
    for (const double number : lens.to_numbers()) key = key.with(std::bit_cast<uint64_t>(number));
    return key;
}

}  // namespace echolux
