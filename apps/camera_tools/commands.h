#pragma once

#include <vector>

#include "apps/command_line.h"

namespace echolux {

inline std::vector<Command> camera_commands() { return {}; }

}  // namespace echolux
