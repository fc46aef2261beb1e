#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/numbers.h"

namespace CLI {
class App;
}

namespace echolux {

/// One command's arguments. The command binds its variables, calls `parse()`, and then does its work.
/// This keeps CLI11, which is slow to compile, in one source file.
class CommandLine {
public:
    /// What a variable holds beforehand is its default. A list of strings or numbers is also split at commas.
    using Variable = std::variant<bool*, int*, uint64_t*, double*, std::string*, std::filesystem::path*,
                                  std::optional<int>*, std::optional<uint64_t>*, std::optional<double>*,
                                  std::vector<double>*, std::vector<std::string>*, std::vector<std::filesystem::path>*>;
    /// Thrown by `parse()` once it has printed the help.
    struct HelpShown {};

    CommandLine(std::string_view command, std::string_view summary, std::span<char* const> arguments);
    ~CommandLine();

    /// `names` is "SCENE" for a positional argument, or "-o,--output". A bool is a flag; `bounds` apply to numbers.
    void required(const std::string& names, Variable variable, const std::string& help, Bounds bounds = {});
    void optional(const std::string& names, Variable variable, const std::string& help, Bounds bounds = {});
    void output(std::filesystem::path& path, const std::string& help) { required("-o,--output", &path, help); }
    void seed(uint64_t& value) { optional("--seed", &value, "Seed of the random numbers"); }

    /// Refuses these two options together.
    void either(const std::string& name, const std::string& other);

    /// Fills the variables and applies `--threads`. Throws an InputError for bad arguments.
    void parse();
    /// Refuses any of these options that was given, where it would have no effect.
    void reject_given(std::initializer_list<const char*> names, std::string_view cause) const;

private:
    void add(const std::string& names, Variable variable, const std::string& help, Bounds bounds, bool needed);
    void reject_unknown() const;

    std::unique_ptr<CLI::App> app_;
    std::span<char* const> arguments_;
    int threads_ = 0;
};

struct Command {
    std::string_view name, summary;
    void (*run)(CommandLine& line);
};

}  // namespace echolux
