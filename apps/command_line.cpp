#include "apps/command_line.h"

#include <CLI/CLI.hpp>

#include "core/error.h"
#include "core/parallel.h"
#include "core/text.h"

namespace echolux {
namespace {

constexpr Bounds thread_counts{0, 4096};

template <typename T>
T parse_value(const std::string& name, const std::string& word, Bounds bounds) {
    // As from a shell variable that is not set: it must not pass for an option that was left out.
    if (word.empty()) reject("{}: the value is empty", name);
    if constexpr (std::is_same_v<T, double>) {
        return parse_number(name, word, bounds);
    } else if constexpr (std::is_same_v<T, int>) {
        return parse_integer(name, word, bounds);
    } else if constexpr (std::is_same_v<T, uint64_t>) {
        return parse_count(name, word, bounds);
    } else {
        return word;
    }
}

/// The type of a variable's single values.
template <typename T>
struct Element {
    using Type = T;
};
template <typename T>
struct Element<std::optional<T>> : Element<T> {};
template <typename T>
struct Element<std::vector<T>> : Element<T> {};

template <typename T>
CLI::Option* bind(CLI::App& app, const std::string& names, T* variable, const std::string& help, Bounds bounds) {
    using Value = typename Element<T>::Type;
    constexpr bool is_list = std::is_same_v<T, std::vector<Value>>;
    constexpr bool is_split = is_list && !std::is_same_v<Value, std::filesystem::path>;
    const auto store = [=](const CLI::results_t& words) {
        if (!is_list && words.size() > 1) reject("{}: is given twice", names);
        *variable = T();
        for (const std::string& word : words) {
            if constexpr (is_list) {
                variable->push_back(parse_value<Value>(names, is_split ? std::string(trim(word)) : word, bounds));
            } else {
                *variable = parse_value<Value>(names, word, bounds);
            }
        }
        return true;
    };
    CLI::Option* option = app.add_option(names, CLI::callback_t(store), help);
    if (names.starts_with('-'))
        option->type_name(std::is_arithmetic_v<Value> ? "N" : std::is_same_v<Value, std::string> ? "TEXT" : "PATH");
    if constexpr (std::is_arithmetic_v<T>) option->default_str(fmt::format("{}", *variable));
    if constexpr (std::is_same_v<T, std::string>) option->default_str(*variable);
    option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    if constexpr (is_list) {
        option->expected(1, -1)->allow_extra_args(!names.starts_with('-'));
        if (is_split) option->delimiter(',');
    }
    return option;
}

CLI::Option* bind(CLI::App& app, const std::string& names, bool* flag, const std::string& help, Bounds /*bounds*/) {
    return app.add_flag_callback(names, [flag] { *flag = true; }, help);
}

}  // namespace

CommandLine::CommandLine(std::string_view command, std::string_view summary, std::span<char* const> arguments)
    : app_(std::make_unique<CLI::App>(std::string(summary), fmt::format("echolux {}", command))),
      arguments_(arguments) {}

CommandLine::~CommandLine() = default;

void CommandLine::required(const std::string& names, Variable variable, const std::string& help, Bounds bounds) {
    add(names, variable, help, bounds, true);
}

void CommandLine::optional(const std::string& names, Variable variable, const std::string& help, Bounds bounds) {
    add(names, variable, help, bounds, false);
}

void CommandLine::add(const std::string& names, Variable variable, const std::string& help, Bounds bounds,
                      bool needed) {
    std::visit([&](auto* target) { bind(*app_, names, target, help, bounds)->required(needed); }, variable);
}

void CommandLine::either(const std::string& name, const std::string& other) { app_->get_option(name)->excludes(other); }

void CommandLine::reject_given(std::initializer_list<const char*> names, std::string_view cause) const {
    for (const char* name : names) {
        if (app_->count(name) > 0) reject("{}: {}", name, cause);
    }
}

void CommandLine::reject_unknown() const {
    std::vector<std::string> names;
    for (const CLI::Option* option : app_->get_options()) {
        if (option->nonpositional()) names.push_back(option->get_name());
    }
    for (const std::string& word : app_->remaining()) {
        if (!word.starts_with('-') || word == "--") continue;
        const std::string name = word.substr(0, word.find('='));
        reject("there is no option {}; {}", name,
               suggest(name, std::vector<std::string_view>(names.begin(), names.end())));
    }
}

void CommandLine::parse() {
    optional("--threads", &threads_, "Threads to use; 0 is one for each core", thread_counts);
    try {
        app_->parse(std::vector<std::string>(arguments_.rbegin(), arguments_.rend()));
    } catch (const CLI::CallForHelp&) {
        fmt::print("{}", app_->help());
        throw HelpShown();
    } catch (const CLI::ParseError& error) {
        reject_unknown();  // a misspelt option is the cause, and not the one that is then missing
        reject("{}; see \"{} --help\"", error.what(), app_->get_name());
    }
    limit_threads(threads_);
}

}  // namespace echolux
