#pragma once

#include <string_view>

#include "core/error.h"

namespace echolux {

inline constexpr const char* transient_format = "Echolux transient";
inline constexpr const char* dataset_format = "Echolux dataset";
inline constexpr const char* histogram_format = "Echolux histogram";

struct FileFormat {
    std::string_view name;
    int version;  ///< the one that we write; every earlier one must still be read, and has a file in tests/fixtures
};
inline constexpr FileFormat file_formats[] = {{transient_format, 1}, {dataset_format, 1}, {histogram_format, 1}};

/// A later release wrote the file. Unlike a damaged one, it must not be made again.
class NewerFile : public InputError {
public:
    NewerFile(std::string_view path, const FileFormat& format, long version)
        : InputError(fmt::format("{}: is an {} of format version {}, and Echolux {} reads up to {}; upgrade Echolux",
                                 path, format.name, version, ECHOLUX_VERSION, format.version)) {}
};

}  // namespace echolux
