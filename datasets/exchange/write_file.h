#pragma once

#include <filesystem>
#include <span>
#include <string_view>

namespace echolux {

/// The file appears whole or not at all.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// With its parents. Throws an InputError if that is not possible.
void make_folder(const std::filesystem::path& folder);

template <typename T>
std::string_view bytes_of(std::span<T> values) {
    return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

}  // namespace echolux
