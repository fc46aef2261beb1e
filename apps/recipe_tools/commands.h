#pragma once

#include <vector>

#include "apps/command_line.h"

namespace echolux {

inline std::vector<Command> recipe_commands() { return {}; }

}  // namespace echolux
