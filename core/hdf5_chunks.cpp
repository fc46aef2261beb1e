#include "core/hdf5_chunks.h"

#include <libdeflate.h>

#include <memory>

namespace echolux {
namespace {

/// Calls `work` with the size as a constant, which lets the compiler vectorise the byte shuffle.
template <typename Work>
void with_value_size(size_t value_bytes, Work work) {
    if (value_bytes == 1) work(std::integral_constant<size_t, 1>());
    if (value_bytes == 2) work(std::integral_constant<size_t, 2>());
    if (value_bytes == 4) work(std::integral_constant<size_t, 4>());
    if (value_bytes == 8) work(std::integral_constant<size_t, 8>());
}

}  // namespace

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
