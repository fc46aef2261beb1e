// The layouts are those of the HDF5 file format specification's "global heap", with lengths and addresses of 8 bytes.
#include "core/hdf5_heap.h"

#include <hdf5.h>
#include <unistd.h>

#include <bit>
#include <string_view>

namespace echolux {
namespace {

static_assert(std::endian::native == std::endian::little);

struct [[gnu::packed]] HeapPlace {
    uint32_t length;
    uint64_t collection;
    uint32_t index;
};
struct CollectionHeader {
    char signature[4];
    uint32_t version;
    uint64_t size;
};
struct ObjectHeader {
    uint16_t index;  ///< 0 for the free space at the end
    uint16_t unused[3];
    uint64_t size;
};

constexpr std::string_view place_tag = "Echolux heap place";

/// A conversion that leaves the stored bytes as they are. It declines other types, as h5py may share the library.
herr_t keep_place(hid_t source, hid_t target, H5T_cdata_t* step, size_t, size_t, size_t, void*, void*, hid_t) {
    if (step->command != H5T_CONV_INIT) return 0;
    char* tag = H5Tget_tag(target);
    const bool is_ours = tag != nullptr && tag == place_tag;
    H5free_memory(tag);
    return is_ours && H5Tget_size(source) == sizeof(HeapPlace) ? 0 : -1;
}

hid_t register_place_type() {
    const hid_t place = H5Tcreate(H5T_OPAQUE, sizeof(HeapPlace)), text = H5Tcopy(H5T_C_S1);
    H5Tset_tag(place, std::string(place_tag).c_str());
    H5Tset_size(text, H5T_VARIABLE);
    H5Tregister(H5T_PERS_SOFT, "heap place", text, place, keep_place);
    H5Tclose(text);
    return place;
}

/// Addresses count from the end of the block that a program may keep for itself at the start, as MATLAB does.
hsize_t base_address(hid_t file) {
    hsize_t base = 0;
    const hid_t properties = H5Fget_create_plist(file);
    H5Pget_userblock(properties, &base);
    H5Pclose(properties);
    return base;
}

}  // namespace

std::optional<std::string> read_heap_text(hid_t file, hid_t attribute) {
    static const hid_t place_type = register_place_type();
    HeapPlace place{};
    void* descriptor = nullptr;
    hsize_t file_bytes = 0;
    if (H5Aread(attribute, place_type, &place) < 0 || H5Fget_vfd_handle(file, H5P_DEFAULT, &descriptor) < 0 ||
        H5Fget_filesize(file, &file_bytes) < 0) {
        return std::nullopt;
    }
    if (place.length == 0) return "";
    const auto read = [&, start = base_address(file) + place.collection](uint64_t offset, void* into, size_t size) {
        return pread(*static_cast<int*>(descriptor), into, size, start + offset) == size;
    };
    CollectionHeader collection{};
    if (!read(0, &collection, sizeof collection) || std::string_view(collection.signature, 4) != "GCOL" ||
        collection.size > file_bytes) {
        return std::nullopt;
    }
    ObjectHeader object{};
    for (uint64_t at = sizeof collection; at < collection.size; at += sizeof object + (object.size + 7) / 8 * 8) {
        if (!read(at, &object, sizeof object) || object.index == 0 || object.size > collection.size) break;
        if (object.index != place.index) continue;
        std::string text(object.size, 0);
        if (object.size != place.length || !read(at + sizeof object, text.data(), text.size())) break;
        return text;
    }
    return std::nullopt;
}

}  // namespace echolux
