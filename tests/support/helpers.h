#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

#include "core/error.h"

namespace echolux::test {

/// A new folder that is removed afterwards.
class Scratch {
public:
    Scratch() {
        std::string name = (std::filesystem::temp_directory_path() / "echolux-test-XXXXXX").string();
        folder_ = mkdtemp(name.data());
    }
    ~Scratch() {
        std::error_code ignored;
        remove_all(folder_, ignored);
    }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    std::filesystem::path operator/(const std::string& name) const { return folder_ / name; }
    std::filesystem::path write(const std::string& name, const std::string& bytes) const {
        std::ofstream(folder_ / name, std::ios::binary) << bytes;
        return folder_ / name;
    }

private:
    std::filesystem::path folder_;
};

inline std::string file_bytes(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

/// Whether `action` throws an InputError whose message holds `words`.
template <typename Action>
testing::AssertionResult is_rejected(Action action, const std::string& words) {
    try {
        action();
    } catch (const InputError& error) {
        if (std::string(error.what()).find(words) != std::string::npos) return testing::AssertionSuccess();
        return testing::AssertionFailure() << "the message is: " << error.what();
    }
    return testing::AssertionFailure() << "it was accepted";
}

/// The folder of outside data, or an empty path: then skip the test.
inline std::filesystem::path data_folder() {
    const char* folder = std::getenv("ECHOLUX_DATA");
    return folder == nullptr ? "" : folder;
}

/// Runs `action` once with each instruction set that the build and the processor share.
template <typename Action>
void for_each_simd_target(Action action) {
    for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
        SCOPED_TRACE(hwy::TargetName(target));
        hwy::SetSupportedTargetsForTest(target);
        action();
    }
    hwy::SetSupportedTargetsForTest(0);
}

}  // namespace echolux::test
