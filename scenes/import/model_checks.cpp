#include "scenes/import/model_checks.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <fstream>
#include <iterator>
#include <sstream>

#include "core/error.h"
#include "core/input_file.h"
#include "core/random.h"
#include "core/text.h"
#include "scenes/import/model.h"

namespace echolux {
namespace fs = std::filesystem;
namespace {

constexpr size_t trial_base_bytes = size_t{512} << 20, trial_bytes_per_byte = 1000;
constexpr size_t trial_base_s = 2, trial_bytes_per_s = 100'000;

bool is_half_a_statement(std::string_view line) {
    std::istringstream words{std::string(line)};
    std::string keyword;
    words >> keyword;
    const std::vector<std::string> corners(std::istream_iterator<std::string>(words), {});
    if (keyword != "f") return keyword == "v" || keyword == "vt" || keyword == "vn";  // for faces that never came
    if (line.find('#') != std::string_view::npos) return false;
    return corners.size() < 3 || corners.back().ends_with('/') != corners[0].ends_with('/') ||
           std::ranges::count(corners.back(), '/') != std::ranges::count(corners[0], '/');
}

void set_limit(int resource, rlim_t value) {
    rlimit limit{};
    getrlimit(resource, &limit);
    limit.rlim_cur = std::min(value, limit.rlim_max);
    setrlimit(resource, &limit);
}

size_t address_space_bytes() {
    size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    return pages * getpagesize();
}

[[noreturn]] void run_trial(const std::function<void(const Allowance&)>& import) noexcept {
    // It dies in silence, whatever handlers the host has.
    for (const int number : {SIGABRT, SIGALRM, SIGBUS, SIGFPE, SIGSEGV, SIGXCPU}) std::signal(number, SIG_DFL);
    close(STDERR_FILENO);
    set_limit(RLIMIT_CORE, 0);
    const size_t inherited_bytes = address_space_bytes();
    size_t read = 0;
    const Allowance allow = [&](size_t file_bytes) {
        read += file_bytes;
        const size_t cpu_s = trial_base_s + read / trial_bytes_per_s;
        set_limit(RLIMIT_CPU, cpu_s);
        if (inherited_bytes > 0) set_limit(RLIMIT_AS, inherited_bytes + trial_base_bytes + trial_bytes_per_byte * read);
        alarm(15 * cpu_s);  // in case it waits on a lock that another thread held at the fork
    };
    allow(0);
    std::set_new_handler(std::abort);
    import(allow);
    _exit(0);
}

}  // namespace

void check_obj(std::string_view text, const fs::path& path) {
    if (text.substr(0, text.find_last_not_of('\0') + 1).find('\0') != std::string_view::npos ||
        text.ends_with({"\0\0", 2}))
        reject("{}: holds zero bytes, so it is damaged, or is not text in UTF-8", path.string());
    if (is_half_a_statement(text.substr(text.find_last_of("\r\n") + 1, 1 << 16)))
        reject("{}: is cut short in its last line", path.string());
}

void check_stl(const fs::path& path) {
    constexpr size_t title_bytes = 80, triangle_bytes = 50, tail_bytes = 1024;
    const size_t size = file_size(path);
    std::ifstream file(path, std::ios::binary);
    uint32_t triangles = 0;
    file.seekg(title_bytes).read(reinterpret_cast<char*>(&triangles), sizeof triangles);
    if (size == title_bytes + sizeof triangles + triangle_bytes * triangles)
        return require_triangle_count(triangles, path);
    std::string tail(std::min(size, tail_bytes), 0);
    file.clear();
    file.seekg(size - tail.size()).read(tail.data(), std::ssize(tail));
    // A file may hold several solids, so it is the last facet that must be followed by the end.
    const size_t end = lower_case(tail).rfind("endsolid");
    if (end == std::string::npos ||
        tail.find_first_not_of({" \t\r\n\0\x1a", 6}, tail.find('\n', end)) != std::string::npos)
        reject("{}: is damaged or cut short: it has neither the size that its header declares nor a last endsolid",
               path.string());
}

void try_in_child(const fs::path& path, const std::function<void(const Allowance&)>& import) {
    // Rooms take the same models again and again. The table has no lock, which a fork could leave held.
    static std::array<std::atomic<uint64_t>, 4096> passed;
    const uint64_t key =
        RandomKey(std::hash<std::string>()(read_bytes(path, max_model_bytes))).with(path.string()).bits();
    std::atomic<uint64_t>& slot = passed[key % passed.size()];
    if (slot == key) return;

    const pid_t child = fork();
    if (child == 0) run_trial(import);
    int status = 0;  // and stays so where no child can be made or waited for
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (status == 0) {
        slot = key;
    } else if (!WIFSIGNALED(status) || WTERMSIG(status) != SIGALRM) {
        reject(
            "{}: cannot be read as a model: it is damaged, and crashes the importer or takes far more time or memory "
            "than its size explains",
            path.string());
    }
}

}  // namespace echolux
