#include "core/progress.h"

#include <utility>

namespace echolux {

Progress::Progress(ProgressListener listener, std::string stage, size_t total)
    : listener_(std::move(listener)), stage_(std::move(stage)), total_(total) {
    if (listener_) listener_(stage_, 0);
}

void Progress::advance(size_t amount) {
    if (!listener_) return;
    const size_t done = done_ += amount;
    if (std::this_thread::get_id() != owner_) return;
    const auto now = std::chrono::steady_clock::now();
    if (now - last_report_ < std::chrono::milliseconds(100)) return;
    last_report_ = now;
    listener_(stage_, std::min(1.0, static_cast<double>(done) / static_cast<double>(total_)));
}

}  // namespace echolux
