#include "core/output_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <mutex>
#include <random>
#include <set>

#include "core/error.h"

namespace echolux {
namespace fs = std::filesystem;
namespace {

std::mutex unfinished_mutex;
std::set<fs::path> unfinished;

}  // namespace

OutputFile::OutputFile(const fs::path& path) {
    std::error_code unreadable;  // then creating the file below says why
    const fs::file_status status = fs::status(path, unreadable);
    if (!path.has_filename() || (fs::exists(status) && !fs::is_regular_file(status))) {
        reject("{}: cannot be written: it is a folder or a device, and a file name is needed", path.string());
    }
    path_ = fs::exists(status) ? fs::canonical(path) : path;  // write through a link
    temporary_path_ =
        path_.parent_path() / fmt::format(".echolux-{:08x}{:08x}.partial", std::random_device()(), getpid());

    const std::scoped_lock lock(unfinished_mutex);
    const int descriptor = open(temporary_path_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0) reject("{}: cannot be written: {}", path.string(), std::strerror(errno));
    if (fs::exists(status)) fs::permissions(temporary_path_, status.permissions() | fs::perms::owner_write, unreadable);
    close(descriptor);
    unfinished.insert(temporary_path_);
}

OutputFile::~OutputFile() {
    const std::scoped_lock lock(unfinished_mutex);
    if (unfinished.erase(temporary_path_) > 0) unlink(temporary_path_.c_str());
}

void OutputFile::commit() {
    const int descriptor = open(temporary_path_.c_str(), O_WRONLY | O_CLOEXEC);
    const int failure = descriptor >= 0 && fsync(descriptor) == 0 ? 0 : errno;
    if (descriptor >= 0) close(descriptor);
    if (failure != 0) throw std::system_error(failure, std::generic_category(), path_.string());

    const std::scoped_lock lock(unfinished_mutex);
    fs::rename(temporary_path_, path_);
    unfinished.erase(temporary_path_);
}

void OutputFile::write(std::string_view bytes) {
    std::ofstream file(temporary_path_, std::ios::binary);
    file << bytes;
    file.close();
    if (!file) throw std::system_error(errno, std::generic_category(), path_.string());
    commit();
}

void OutputFile::abandon_all() {
    unfinished_mutex.lock();  // for good
    for (const fs::path& path : unfinished) unlink(path.c_str());
}

void reject_overwriting(const fs::path& output, std::span<const fs::path> inputs) {
    for (const fs::path& input : inputs) {
        std::error_code absent;
        if (fs::equivalent(output, input, absent)) {
            reject("{}: is also an input; choose another name for the output", output.string());
        }
    }
}

}  // namespace echolux
