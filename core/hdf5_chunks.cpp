#include "core/hdf5_chunks.h"

#include <libdeflate.h>

#include <memory>

namespace echolux {
namespace {

constexpr size_t chunk_target_bytes = size_t{256} << 10;

/// The last axis that the chunks divide.
size_t split_axis(const ChunkLayout& layout) {
    size_t axis = layout.shape.size() - 1;
    while (axis > 0 && layout.chunk[axis] == layout.shape[axis]) --axis;
    return axis;
}

/// Calls `work` with the size as a constant, which lets the compiler vectorise the byte shuffle.
template <typename Work>
void with_value_size(size_t value_bytes, Work work) {
    if (value_bytes == 1) work(std::integral_constant<size_t, 1>());
    if (value_bytes == 2) work(std::integral_constant<size_t, 2>());
    if (value_bytes == 4) work(std::integral_constant<size_t, 4>());
    if (value_bytes == 8) work(std::integral_constant<size_t, 8>());
}

}  // namespace

bool ChunkLayout::is_contiguous() const { return element_count(std::span(chunk).first(split_axis(*this))) == 1; }

std::vector<Chunk> ChunkLayout::chunks(std::optional<size_t> item) const {
    const size_t axis = split_axis(*this), row_bytes = element_count(std::span(shape).subspan(axis + 1)) * value_bytes;
    Shape corner(shape.size());
    corner[0] = item.value_or(0);
    std::vector<Chunk> chunks;
    for (size_t offset = 0; offset < bytes(item); offset += chunks.back().size) {
        chunks.push_back({corner, offset, std::min(chunk[axis], shape[axis] - corner[axis]) * row_bytes});
        for (size_t a = axis; (corner[a] += chunk[a]) >= shape[a] && a > 0; --a) corner[a] = 0;
    }
    return chunks;
}

Shape choose_chunk(const Shape& shape, size_t value_bytes, bool by_item) {
    Shape chunk(shape.size(), 1);
    size_t room = chunk_target_bytes / value_bytes;
    for (size_t axis = shape.size(); axis-- > (by_item ? 1 : 0) && room > 1;) {
        const size_t pieces = (shape[axis] + room - 1) / room;
        chunk[axis] = (shape[axis] + pieces - 1) / pieces;
        room = pieces > 1 ? 1 : room / shape[axis];
    }
    return chunk;
}

std::vector<std::byte> pack_chunk(std::span<const std::byte> values, size_t chunk_bytes, size_t value_bytes) {
    std::vector<std::byte> shuffled(chunk_bytes);
    with_value_size(value_bytes, [source = values.data(), target = shuffled.data(), count = values.size() / value_bytes,
                                  stride = chunk_bytes / value_bytes](auto size) {
        for (size_t i = 0; i < count; ++i) {
            for (size_t byte = 0; byte < size; ++byte) target[byte * stride + i] = source[i * size + byte];
        }
    });
    // Level 1: measured data is mostly noise, and higher levels take several times as long to save a few percent.
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
        libdeflate_alloc_compressor(1), libdeflate_free_compressor);
    std::vector<std::byte> packed(libdeflate_zlib_compress_bound(compressor.get(), chunk_bytes));
    packed.resize(
        libdeflate_zlib_compress(compressor.get(), shuffled.data(), chunk_bytes, packed.data(), packed.size()));
    return packed;
}

bool unpack_chunk(std::span<const std::byte> packed, size_t chunk_bytes, size_t value_bytes,
                  std::span<std::byte> values) {
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    const auto shuffled = std::make_unique_for_overwrite<std::byte[]>(chunk_bytes);
    if (libdeflate_zlib_decompress(decompressor.get(), packed.data(), packed.size(), shuffled.get(), chunk_bytes,
                                   nullptr) != LIBDEFLATE_SUCCESS) {
        return false;
    }
    with_value_size(value_bytes, [source = shuffled.get(), target = values.data(), count = values.size() / value_bytes,
                                  stride = chunk_bytes / value_bytes](auto size) {
        for (size_t i = 0; i < count; ++i) {
            for (size_t byte = 0; byte < size; ++byte) target[i * size + byte] = source[byte * stride + i];
        }
    });
    return true;
}

}  // namespace echolux
