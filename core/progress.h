#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <string>
#include <string_view>
#include <thread>

namespace echolux {

/// Hears how far a stage of long work has come, from 0 to 1. It is called only on the thread that began the stage, at
/// most ten times a second, and may throw to cancel the work. It may be empty.
using ProgressListener = std::function<void(std::string_view stage, double fraction)>;

/// Counts the work of one stage, from any thread.
class Progress {
public:
    Progress(ProgressListener listener, std::string stage, size_t total);

    void advance(size_t amount = 1);

private:
    ProgressListener listener_;
    std::string stage_;
    size_t total_;
    std::atomic<size_t> done_ = 0;
    std::thread::id owner_ = std::this_thread::get_id();
    std::chrono::steady_clock::time_point last_report_ = std::chrono::steady_clock::now();
};

}  // namespace echolux
