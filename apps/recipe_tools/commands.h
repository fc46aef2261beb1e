#pragma once

#include <vector>

#include "apps/command_line.h"

namespace echolux {

std::vector<Command> recipe_commands();

}  // namespace echolux
