#include <array>
#include <system_error>

#include "apps/camera_tools/commands.h"
#include "apps/command_line.h"
#include "apps/data_commands.h"
#include "apps/recipe_tools/commands.h"
#include "apps/server/serve_command.h"
#include "apps/terminal.h"
#include "core/error.h"
#include "core/text.h"
#include "datasets/memory.h"

namespace echolux {
namespace {

enum ExitStatus { done = 0, failed = 1, bad_input = 2 };

std::vector<Command> all_commands() {
    std::vector<Command> commands;
    for (const std::vector<Command>& tools :
         {data_commands(), recipe_commands(), server_commands(), camera_commands()}) {
        commands.insert(commands.end(), tools.begin(), tools.end());
    }
    return commands;
}

void print_usage(std::FILE* stream) {
    fmt::print(stream, "Echolux makes training data for time-of-flight and light-field depth.\n\n");
    fmt::print(stream, "Usage: echolux COMMAND [OPTIONS]\n\n");
    for (const Command& command : all_commands()) fmt::print(stream, "  {:<11}{}\n", command.name, command.summary);
    fmt::print(stream, "\n\"echolux COMMAND --help\" lists a command's options.\n");
}

void run_command(std::string_view name, std::span<char* const> arguments) {
    std::vector<std::string_view> names;
    for (const Command& command : all_commands()) {
        names.push_back(command.name);
        if (command.name != name) continue;
        CommandLine line(command.name, command.summary, arguments);
        return command.run(line);
    }
    if (name.starts_with('-')) reject("the command comes before its options; {}", suggest("", names));
    reject("there is no command \"{}\"; {}", name, suggest(name, names));
}

ExitStatus run(std::span<char*> arguments) {
    if (arguments.empty()) {
        print_usage(stderr);
        return bad_input;
    }
    const std::string_view first = arguments[0];
    if (first == "help" && arguments.size() > 1) {
        char help[] = "--help";
        run_command(arguments[1], std::array{+help});
    } else if (first == "--help" || first == "-h" || first == "help") {
        print_usage(stdout);
    } else if (first == "--version") {
        fmt::print("echolux {}\n", ECHOLUX_VERSION);
    } else {
        run_command(first, arguments.subspan(1));
    }
    clear_progress_bar();
    if (std::fflush(stdout) != 0) throw std::system_error(errno, std::generic_category(), "standard output");
    return done;
}

}  // namespace
}  // namespace echolux

int main(int count, char** words) {
    using namespace echolux;
    try {
        watch_for_signals();
        reuse_freed_memory();
        return run(std::span(words, count).subspan(1));
    } catch (const CommandLine::HelpShown&) {
        return done;
    } catch (const InputError& error) {
        notify(error.what());
        return bad_input;
    } catch (const std::bad_alloc&) {
        notify("out of memory");
    } catch (const std::exception& error) {
        notify(error.what());
    }
    return failed;
}
