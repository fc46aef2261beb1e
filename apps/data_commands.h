#pragma once

#include <vector>

#include "apps/command_line.h"

namespace echolux {

/// From a scene to a dataset, and the tools to look at both.
std::vector<Command> data_commands();

}  // namespace echolux
