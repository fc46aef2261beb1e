#pragma once

#include <filesystem>
#include <span>
#include <string_view>

namespace echolux {

/// A file that appears whole or not at all. Write to `temporary_path()`, close it, then `commit()`; without that, the
/// temporary file is removed and whatever stood at the final path stays.
class OutputFile {
public:
    /// Fails at once if the path cannot be written, so make it before the long work.
    explicit OutputFile(const std::filesystem::path& path);
    ~OutputFile();
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    const std::filesystem::path& temporary_path() const { return temporary_path_; }
    void commit();
    /// All of that, for a file that is already in memory.
    void write(std::string_view bytes);

    /// Removes every unfinished file and lets no more be made or committed. For a process about to die of a signal;
    /// call it from an ordinary thread, not from a handler.
    static void abandon_all();

private:
    std::filesystem::path path_, temporary_path_;
};

/// Refuses an output that is one of the inputs, under any name.
void reject_overwriting(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs);

}  // namespace echolux
