#pragma once

#include <functional>
#include <string_view>

#include "core/progress.h"

namespace echolux {

/// Draws a bar with the time left on standard error. Empty when that is not a terminal.
ProgressListener progress_bar();

/// Prints one line on standard error, in the bar's place. Any thread may call it.
void notify(std::string_view message);

/// Rubs out the bar. Call it before printing results.
void clear_progress_bar();

/// From now on Ctrl-C, SIGTERM and SIGHUP remove the unfinished files and end the process.
/// Call it before any other thread starts.
void watch_for_signals();

/// Has the next such signal call `stop` instead, on another thread. An empty function takes that back.
void stop_gently_with(std::function<void()> stop);

}  // namespace echolux
