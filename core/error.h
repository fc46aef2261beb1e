#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace echolux {

/// Something the user can put right: a bad file, key or value. The program exits with status 2.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

template <typename... Args>
[[noreturn]] void reject(fmt::format_string<Args...> message, Args&&... args) {
    throw InputError(fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace echolux
