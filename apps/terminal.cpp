#include "apps/terminal.h"

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <mutex>
#include <utility>

#include "core/output_file.h"

namespace echolux {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int bar_width = 30;

std::mutex terminal_mutex;
bool bar_is_shown = false;

std::mutex stop_mutex;
std::function<void()> gentle_stop;

/// Puts `text` where the bar is.
void overwrite(std::string_view text, bool is_bar) {
    const std::scoped_lock lock(terminal_mutex);
    std::fputs(fmt::format("{}{}", std::exchange(bar_is_shown, is_bar) ? "\r\033[K" : "", text).c_str(), stderr);
}

std::string time_left(double elapsed_s, double fraction) {
    if (elapsed_s < 1 || fraction <= 0) return "";
    const double left_s = elapsed_s * (1 - fraction) / fraction;
    return left_s < 100 ? fmt::format("  {:.0f} s left", left_s) : fmt::format("  {:.0f} min left", left_s / 60);
}

bool stopped_gently() {
    const std::scoped_lock lock(stop_mutex);
    if (!gentle_stop) return false;
    std::exchange(gentle_stop, nullptr)();
    return true;
}

void die_of_next_signal(sigset_t signals) {
    int received = 0;
    do {
        sigwait(&signals, &received);
    } while (stopped_gently());
    OutputFile::abandon_all();
    clear_progress_bar();
    // Dying of the signal itself, rather than exiting, lets a shell loop stop too.
    std::signal(received, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
    std::raise(received);
}

}  // namespace

ProgressListener progress_bar() {
    if (isatty(STDERR_FILENO) == 0) return {};
    return [start = Clock::now()](std::string_view stage, double fraction) mutable {
        if (fraction == 0) start = Clock::now();
        const std::string bar(static_cast<size_t>(fraction * bar_width), '#');
        const std::string left = time_left(std::chrono::duration<double>(Clock::now() - start).count(), fraction);
        overwrite(fmt::format("{} [{:<{}}] {:3.0f}%{}", stage, bar, bar_width, 100 * fraction, left), true);
    };
}

void notify(std::string_view message) {
    std::string line = "echolux: ";
    for (const unsigned char letter : message) {  // names from files must not break the line or steer the terminal
        line += std::iscntrl(letter) != 0 ? fmt::format("\\x{:02x}", letter) : std::string(1, letter);
    }
    overwrite(line + "\n", false);
}

void clear_progress_bar() { overwrite("", false); }

void watch_for_signals() {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) {  // under nohup it stays ignored
        std::signal(SIGHUP, SIG_DFL);
        sigaddset(&signals, SIGHUP);
    }
    std::signal(SIGXFSZ, SIG_IGN);  // a write past the size limit then fails like one to a full disk
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    std::thread(die_of_next_signal, signals).detach();
}

void stop_gently_with(std::function<void()> stop) {
    const std::scoped_lock lock(stop_mutex);
    gentle_stop = std::move(stop);
}

}  // namespace echolux
