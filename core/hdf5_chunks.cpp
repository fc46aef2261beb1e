#include "core/hdf5_chunks.h"

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>

#include <cstring>
#include <memory>
#include <stdexcept>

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

/// The sum of the 16-bit words, and the sum of those running sums, each from 1 to 65535.
std::array<uint16_t, 2> fletcher32(std::span<const std::byte> bytes) {
    constexpr size_t lanes = 16, rows = 256;  // more rows would overflow a lane
    constexpr uint64_t modulus = 65535;
    uint64_t sum = 0, sum_of_sums = 0;
    for (; bytes.size() >= 2 * lanes * rows; bytes = bytes.subspan(2 * lanes * rows)) {
        uint32_t sums[lanes] = {}, sums_of_sums[lanes] = {};
        for (size_t row = 0; row < rows; ++row) {
            uint16_t words[lanes];
            std::memcpy(words, bytes.data() + row * sizeof words, sizeof words);
#pragma GCC unroll 1  // which leaves it to be vectorised
            for (size_t lane = 0; lane < lanes; ++lane) sums_of_sums[lane] += sums[lane] += words[lane];
        }
        sum_of_sums += lanes * rows * sum;
        for (size_t lane = 0; lane < lanes; ++lane) {
            sum += sums[lane];
            sum_of_sums += lanes * sums_of_sums[lane] - lane * sums[lane];
        }
        sum %= modulus;
    }
    for (size_t at = 0; at < bytes.size(); at += 2) {
        sum +=
            std::to_integer<int>(bytes[at]) + (at + 1 < bytes.size() ? 256 * std::to_integer<int>(bytes[at + 1]) : 0);
        sum_of_sums += sum;
    }
    // HDF5's words have their high byte first. Under this modulus, that is a factor of 256.
    const auto reduced = [](uint64_t total) {
        return static_cast<uint16_t>((256 * (total % modulus) + modulus - 1) % modulus + 1);
    };
    return {reduced(sum), reduced(sum_of_sums)};
}

}  // namespace

void append_checksum(std::vector<std::byte>& packed) {
    const auto checksum = fletcher32(packed);
    std::ranges::copy(std::as_bytes(std::span(checksum)), std::back_inserter(packed));
}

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
    // ISA-L packs over twice as fast as libdeflate, which unpacks faster. Equal chunks must give equal bytes: its
    // memory starts as zeros, and its quicker levels are of no use, since their output depends on the stream's address.
    const auto stream = std::make_unique<isal_zstream>();
    std::vector<uint8_t> scratch(ISAL_DEF_LVL3_DEFAULT);
    std::vector<std::byte> packed(chunk_bytes + chunk_bytes / 1024 + 64);  // what cannot shrink is stored as it is
    isal_deflate_stateless_init(stream.get());
    stream->gzip_flag = IGZIP_ZLIB;
    stream->level = 3;
    stream->level_buf = scratch.data();
    stream->level_buf_size = scratch.size();
    stream->next_in = reinterpret_cast<uint8_t*>(shuffled.data());
    stream->avail_in = chunk_bytes;
    stream->next_out = reinterpret_cast<uint8_t*>(packed.data());
    stream->avail_out = packed.size();
    stream->end_of_stream = 1;
    if (isal_deflate_stateless(stream.get()) != COMP_OK) throw std::logic_error("a chunk could not be packed");
    packed.resize(stream->total_out);
    return packed;
}

bool unpack_chunk(std::span<const std::byte> packed, const ChunkLayout& layout, std::span<std::byte> values) {
    constexpr size_t zlib_header_bytes = 2, checksum_bytes = 4;
    const size_t chunk_bytes = layout.chunk_bytes(), value_bytes = layout.value_bytes;
    auto* inflate = libdeflate_zlib_decompress;
    if (layout.has_checksums) {
        if (packed.size() < zlib_header_bytes + checksum_bytes) return false;
        const auto checksum = fletcher32(packed.first(packed.size() - checksum_bytes));
        if (std::memcmp(checksum.data(), packed.last(checksum_bytes).data(), checksum_bytes) != 0) return false;
        packed = packed.subspan(zlib_header_bytes);
        inflate = libdeflate_deflate_decompress;  // which spares zlib's own checksum
    }
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    const auto shuffled = std::make_unique_for_overwrite<std::byte[]>(chunk_bytes);
    if (inflate(decompressor.get(), packed.data(), packed.size(), shuffled.get(), chunk_bytes, nullptr) !=
        LIBDEFLATE_SUCCESS) {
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
