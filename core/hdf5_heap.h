#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace echolux {

/// The text of an attribute of variable length, or nothing if it is damaged. Call it under the library's lock.
/// HDF5 keeps such texts in a heap with no checksum, and trusts the sizes there: one flipped bit crashes or hangs it.
/// So it is asked only where the text is. Texts of fixed length have no such fault, but h5py returns them as bytes.
std::optional<std::string> read_heap_text(int64_t file, int64_t attribute);

}  // namespace echolux
