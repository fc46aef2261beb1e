#pragma once

#include <string>

namespace echolux {

/// What `info` prints for any kind of file, folder or preset that a command takes.
std::string describe_file(const std::string& name);

}  // namespace echolux
