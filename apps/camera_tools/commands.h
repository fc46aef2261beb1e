#pragma once

#include <vector>

#include "apps/command_line.h"

namespace echolux {

void calibrate_command(CommandLine& line);
void analyze_command(CommandLine& line);
void evaluate_command(CommandLine& line);

inline std::vector<Command> camera_commands() {
    return {{"calibrate", "Turn measurements of a camera into a camera file", calibrate_command},
            {"analyze", "Compare cameras over range, albedo, ambient light and exposure", analyze_command},
            {"evaluate", "Score predicted depths beside the classical decoder's", evaluate_command}};
}

}  // namespace echolux
