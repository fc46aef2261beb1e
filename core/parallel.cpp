#include "core/parallel.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <unistd.h>

#include <optional>

namespace echolux {
namespace {

const pid_t loading_process = getpid();

bool in_forked_child() { return getpid() != loading_process; }

}  // namespace

void parallel_for(size_t count, const std::function<void(size_t index)>& work) {
    if (count <= 1 || in_forked_child()) {
        for (size_t index = 0; index < count; ++index) work(index);
        return;
    }
    // Isolated, so that a caller which holds a lock or scratch memory is never handed an outer loop's work as it waits.
    // The loop has a context of its own: a failure elsewhere must not cut it short and leave its results half made.
    tbb::task_group_context context(tbb::task_group_context::isolated);
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(size_t{0}, count, work, context); });
}

void run_isolated(const std::function<void()>& work) { tbb::this_task_arena::isolate(work); }

void limit_threads(int count) {
    static std::optional<tbb::global_control> limit;
    limit.reset();
    if (count > 0) limit.emplace(tbb::global_control::max_allowed_parallelism, count);
}

int thread_count() {
    if (in_forked_child()) return 1;
    const size_t allowed = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
    return std::min(static_cast<int>(allowed), tbb::this_task_arena::max_concurrency());
}

}  // namespace echolux
