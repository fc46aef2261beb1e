#include "apps/server/safetensors.h"

#include <fmt/ranges.h>

#include <bit>

#include "core/error.h"

namespace echolux {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors is little-endian");

std::string dtype_of(Scalar scalar) {
    return fmt::format("{:c}{}", std::toupper(name_of(scalar)[0]), 8 * size_of(scalar));
}

}  // namespace

Response safetensors(std::vector<Tensor> tensors) {
    std::vector<std::string_view> names(tensors.size());
    std::ranges::transform(tensors, names.begin(), &Tensor::name);
    std::string header = fmt::format(R"({{"__metadata__":{{"fields":"{}"}})", fmt::join(names, ","));

    // The format allows no gaps, so the widest numbers go first and each array is aligned.
    std::ranges::stable_sort(tensors, std::greater(),
                             [](const Tensor& tensor) { return size_of(tensor.pieces[0].scalar()); });
    Response response{.content_type = "application/octet-stream"};
    size_t offset = 0;
    for (const auto& [name, pieces, stacked] : tensors) {
        Shape shape = pieces[0].shape();
        if (std::ranges::count(pieces, shape, &Array::shape) < pieces.size())
            reject("the samples' {} differ in shape, so they cannot be stacked", name);
        if (stacked) shape.insert(shape.begin(), pieces.size());
        const size_t end = offset + pieces.size() * pieces[0].bytes().size();
        header += fmt::format(R"(,"{}":{{"dtype":"{}","shape":[{}],"data_offsets":[{},{}]}})", name,
                              dtype_of(pieces[0].scalar()), fmt::join(shape, ","), std::exchange(offset, end), end);
        response.arrays.insert(response.arrays.end(), pieces.begin(), pieces.end());
    }
    header += '}';
    header.resize((header.size() + 7) / 8 * 8, ' ');
    const auto length = std::bit_cast<std::array<char, 8>>(uint64_t{header.size()});
    response.text = std::string(length.begin(), length.end()) + header;
    return response;
}

}  // namespace echolux
