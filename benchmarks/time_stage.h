#pragma once

#include <fmt/core.h>

#include <chrono>
#include <functional>
#include <vector>

#include "camera_models/numerics.h"

namespace echolux {

/// Prints the stage's name and its median time in seconds.
inline void time_stage(std::string_view name, int runs, const std::function<void()>& stage) {
    std::vector<float> seconds;
    for (int run = 0; run < runs; ++run) {
        const auto start = std::chrono::steady_clock::now();
        stage();
        seconds.push_back(std::chrono::duration<float>(std::chrono::steady_clock::now() - start).count());
    }
    fmt::print("{} {}\n", name, quantile(seconds, 0.5));
}

}  // namespace echolux
