#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace echolux {

// HDF5's shuffle and deflate filters, run by us so that they need not hold the library's lock.

/// `values` may stop short of the chunk, at the end of an array; the rest is then zero.
std::vector<std::byte> pack_chunk(std::span<const std::byte> values, size_t chunk_bytes, size_t value_bytes);

/// False if the chunk is damaged: zlib's checksum covers every byte.
bool unpack_chunk(std::span<const std::byte> packed, size_t chunk_bytes, size_t value_bytes,
                  std::span<std::byte> values);

}  // namespace echolux
