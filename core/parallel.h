#pragma once

#include <cstddef>
#include <functional>

namespace echolux {

/// Calls `work(index)` for every index below `count`, on all threads. Give each index at least a few microseconds of
/// work, such as an image row. All of our parallel work goes through here: it runs inline in a forked child, where
/// TBB's threads are gone. The first exception stops the loop and is rethrown.
void parallel_for(size_t count, const std::function<void(size_t index)>& work);

/// Caps the threads of all later work, Embree's included. 0 means one for each core.
void limit_threads(int count);

/// How many threads `parallel_for` may use now.
int thread_count();

}  // namespace echolux
