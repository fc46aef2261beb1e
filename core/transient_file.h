#pragma once

#include <filesystem>

#include "core/file_formats.h"
#include "core/output_file.h"
#include "core/transient.h"

namespace echolux {

/// Writes and commits the file, laid out as docs/formats.md says.
void save_transient(const Transient& transient, OutputFile& output);

/// Throws an InputError for a file that is damaged or is not a transient.
Transient load_transient(const std::filesystem::path& path);

}  // namespace echolux
