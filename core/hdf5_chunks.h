#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "core/scalar.h"

namespace echolux {

/// One chunk of an array: its corner, and its bytes among those being read or written.
struct Chunk {
    Shape corner;
    size_t offset, size;
    std::vector<std::byte> packed;
};

/// How an array is cut into chunks. An `item` is one step along its first axis, and none means all.
struct ChunkLayout {
    Shape shape;
    Shape chunk;  ///< empty unless the chunks are of our own kind: shuffled, deflated, and contiguous
    size_t value_bytes = 0;
    bool has_checksums = false;  ///< Fletcher-32, as the last filter

    size_t chunk_bytes() const { return element_count(chunk) * value_bytes; }
    size_t bytes(std::optional<size_t> item) const {
        return element_count(std::span(shape).subspan(item ? 1 : 0)) * value_bytes;
    }
    /// Whether each chunk is one run of the array's memory.
    bool is_contiguous() const;
    std::vector<Chunk> chunks(std::optional<size_t> item) const;
};

/// Contiguous, of even sizes up to 256 KiB and, with `by_item`, never across two items.
Shape choose_chunk(const Shape& shape, size_t value_bytes, bool by_item);

// HDF5's shuffle, deflate and Fletcher-32 filters, run by us so that they need not hold the library's lock.

/// `values` may stop short of the chunk, at the end of an array; the rest is then zero.
std::vector<std::byte> pack_chunk(std::span<const std::byte> values, size_t chunk_bytes, size_t value_bytes);

/// zlib's own checksum is not enough. It sums the expanded bytes, where one flipped bit can make changes that cancel.
void append_checksum(std::vector<std::byte>& packed);

/// False if the chunk is damaged.
bool unpack_chunk(std::span<const std::byte> packed, const ChunkLayout& layout, std::span<std::byte> values);

}  // namespace echolux
