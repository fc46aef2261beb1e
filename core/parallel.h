#pragma once

#include <cstddef>
#include <functional>

namespace echolux {

/// Calls `work(index)` for every index below `count`, on all threads. Give each index at least a few microseconds of
/// work, such as an image row. All of our parallel work goes through here: it runs inline in a forked child, where
/// TBB's threads are gone. The first exception stops the loop and is rethrown.
void parallel_for(size_t count, const std::function<void(size_t index)>& work);

/// Runs a library call that uses TBB itself, such as Embree's build, apart from any loop of ours that is waiting.
void run_isolated(const std::function<void()>& work);

/// Caps the threads of all later work, Embree's included. 0 means one for each core.
void limit_threads(int count);

/// How many threads `parallel_for` may use now.
int thread_count();

}  // namespace echolux
