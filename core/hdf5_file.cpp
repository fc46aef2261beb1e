#include "core/hdf5_file.h"

#include <fmt/ranges.h>
#include <hdf5.h>
#include <libdeflate.h>
#include <pthread.h>

#include <cstring>
#include <mutex>
#include <utility>

#include "core/hdf5_chunks.h"
#include "core/hdf5_heap.h"
#include "core/input_file.h"
#include "core/parallel.h"

namespace echolux {
namespace {

constexpr size_t max_own_chunk_bytes = size_t{64} << 20;
constexpr size_t max_deflate_ratio = 1100;  // deflate cannot pass 1032 to 1

std::mutex library_mutex;
[[maybe_unused]] const int held_across_fork =
    pthread_atfork([] { library_mutex.lock(); }, [] { library_mutex.unlock(); }, [] { library_mutex.unlock(); });

hid_t native_type(Scalar scalar) {
    return std::array{H5T_NATIVE_UINT8,  H5T_NATIVE_INT8,  H5T_NATIVE_INT16,  H5T_NATIVE_UINT16, H5T_NATIVE_INT32,
                      H5T_NATIVE_UINT32, H5T_NATIVE_INT64, H5T_NATIVE_UINT64, H5T_NATIVE_FLOAT,  H5T_NATIVE_DOUBLE}
        [static_cast<size_t>(scalar)];
}

std::vector<hsize_t> to_hdf5(const Shape& shape) { return {shape.begin(), shape.end()}; }

std::string checksum_name(const std::string& attribute) { return attribute + "_crc32"; }
uint32_t checksum(std::string_view text) { return libdeflate_crc32(0, text.data(), text.size()); }

double byte_count(const Shape& shape, size_t value_bytes) {
    return std::accumulate(shape.begin(), shape.end(), static_cast<double>(value_bytes), std::multiplies());
}

}  // namespace

/// The library's lock, and the handles opened while it is held.
class Hdf5File::Access {
public:
    Access(const Hdf5File& file, std::string subject) : file_(file), subject_(std::move(subject)) {
        H5dont_atexit();  // its clean-up at exit crashes on a file that could not be closed, as on a full disk
        H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
        errno = 0;
    }
    ~Access() {
        while (!handles_.empty()) {
            H5Idec_ref(handles_.back());
            handles_.pop_back();
        }
    }
    Access(const Access&) = delete;
    Access& operator=(const Access&) = delete;

    template <typename Status>
    Status check(Status status) const {
        if (status >= 0) return status;
        if (!file_.writing_) file_.fail(fmt::format("{} is missing or damaged", subject_));
        throw std::runtime_error(fmt::format("cannot write {} in the folder {}: {}", subject_,
                                             absolute(file_.path_).parent_path().string(), std::strerror(errno)));
    }
    hid_t own(hid_t handle) { return handles_.emplace_back(check(handle)); }

    hid_t array(const std::string& name) {
        if (!file_.arrays_.contains(name))
            file_.arrays_.emplace(name, check(H5Dopen2(file_.id_, name.c_str(), H5P_DEFAULT)));
        return file_.arrays_.at(name);
    }
    /// Negative if anything could not be written out.
    herr_t close_file(hid_t id) {
        herr_t status = 0;
        for (const auto& [name, dataset] : std::exchange(file_.arrays_, {}))
            status = std::min(status, H5Dclose(dataset));
        return std::min(status, H5Fclose(id));
    }
    hid_t attribute(const std::string& object, const std::string& name) {
        return own(H5Aopen_by_name(file_.id_, object.c_str(), name.c_str(), H5P_DEFAULT, H5P_DEFAULT));
    }
    hid_t space(const Shape& shape) { return own(H5Screate_simple(shape.size(), to_hdf5(shape).data(), nullptr)); }
    hid_t text_type() {
        const hid_t type = own(H5Tcopy(H5T_C_S1));
        check(H5Tset_size(type, H5T_VARIABLE));
        check(H5Tset_cset(type, H5T_CSET_UTF8));
        return type;
    }
    std::string text(const std::string& object, const std::string& name) {
        const hid_t stored = attribute(object, name), type = own(H5Aget_type(stored));
        check(H5Tget_class(type) == H5T_STRING && H5Sget_simple_extent_npoints(own(H5Aget_space(stored))) == 1 ? 0
                                                                                                               : -1);
        if (H5Tis_variable_str(type) > 0) {
            const std::optional<std::string> text = read_heap_text(file_.id_, stored);
            check(text ? 0 : -1);
            return text.value_or("");
        }
        std::string padded(H5Tget_size(type), 0);
        check(H5Aread(stored, type, padded.data()));
        return padded.substr(0, padded.find('\0'));
    }
    /// Without timestamps, so that a rerun gives the same bytes.
    hid_t timeless(hid_t property_class) {
        const hid_t properties = own(H5Pcreate(property_class));
        check(H5Pset_obj_track_times(properties, false));
        return properties;
    }
    void create_parents(const std::string& name) {
        for (size_t end = name.find('/', 1); end != std::string::npos; end = name.find('/', end + 1)) {
            const std::string group = name.substr(0, end);
            if (H5Lexists(file_.id_, group.c_str(), H5P_DEFAULT) > 0) continue;
            own(H5Gcreate2(file_.id_, group.c_str(), H5P_DEFAULT, timeless(H5P_GROUP_CREATE), H5P_DEFAULT));
        }
    }
    void write_attribute(const std::string& object, const std::string& name, hid_t type, hid_t extent,
                         const void* data) {
        const hid_t created = own(H5Acreate_by_name(file_.id_, object.c_str(), name.c_str(), type, extent, H5P_DEFAULT,
                                                    H5P_DEFAULT, H5P_DEFAULT));
        check(H5Awrite(created, type, data));
    }

    Shape shape(hid_t dataset) {
        const hid_t extent = own(H5Dget_space(dataset));
        if (H5Sget_simple_extent_type(extent) == H5S_NULL) return {0};
        hsize_t sizes[H5S_MAX_RANK];
        Shape shape(sizes, sizes + check(H5Sget_simple_extent_dims(extent, sizes, nullptr)));
        // Callers allocate by the shape, so it must be one that the file could hold.
        if (byte_count(shape, H5Tget_size(own(H5Dget_type(dataset)))) > file_.capacity_bytes_)
            file_.fail(fmt::format("{} is {}, which is more than the file can hold", subject_, fmt::join(shape, "x")));
        return shape;
    }

    Scalar scalar(hid_t dataset) {
        const hid_t type = own(H5Tget_native_type(own(H5Dget_type(dataset)), H5T_DIR_DEFAULT));
        for (int index = 0; index <= static_cast<int>(Scalar::f64); ++index) {
            if (H5Tequal(type, native_type(static_cast<Scalar>(index))) > 0) return static_cast<Scalar>(index);
        }
        file_.fail(subject_ + " does not hold plain numbers");
    }

    ChunkLayout layout(hid_t dataset) {
        ChunkLayout layout{.shape = shape(dataset), .value_bytes = H5Tget_size(own(H5Dget_type(dataset)))};
        const hid_t properties = own(H5Dget_create_plist(dataset));
        if (H5Pget_layout(properties) == H5D_VIRTUAL || H5Pget_external_count(properties) > 0)
            file_.fail(subject_ + " keeps its numbers in other files; copy them into this one");
        const auto filter = [&](unsigned index) {
            return H5Pget_filter2(properties, index, nullptr, nullptr, nullptr, 0, nullptr, nullptr);
        };
        const int filters = H5Pget_nfilters(properties);
        layout.has_checksums = filters == 3 && filter(2) == H5Z_FILTER_FLETCHER32;
        if ((filters != 2 && !layout.has_checksums) || filter(0) != H5Z_FILTER_SHUFFLE ||
            filter(1) != H5Z_FILTER_DEFLATE)
            return layout;
        hsize_t sizes[H5S_MAX_RANK];
        layout.chunk.assign(sizes, sizes + check(H5Pget_chunk(properties, H5S_MAX_RANK, sizes)));
        const double chunk_bytes = byte_count(layout.chunk, layout.value_bytes);
        check(layout.chunk.size() == layout.shape.size() && chunk_bytes > 0 ? 0 : -1);
        if (!layout.is_contiguous() || chunk_bytes > max_own_chunk_bytes) layout.chunk.clear();
        return layout;
    }

    /// False if a chunk was never written or skipped a filter, which only other programs' files do.
    bool read_packed(hid_t dataset, std::vector<Chunk>& chunks, size_t chunk_bytes) const {
        for (Chunk& chunk : chunks) {
            const std::vector<hsize_t> corner = to_hdf5(chunk.corner);
            hsize_t size = 0;
            if (H5Dget_chunk_storage_size(dataset, corner.data(), &size) < 0 || size == 0) return false;
            check(size <= 2 * chunk_bytes + 1024 ? 0 : -1);
            chunk.packed.resize(size);
            uint32_t skipped_filters = 0;
            check(H5Dread_chunk(dataset, H5P_DEFAULT, corner.data(), &skipped_filters, chunk.packed.data()));
            if (skipped_filters != 0) return false;
        }
        return true;
    }

    void read_converted(hid_t dataset, Shape shape, Scalar scalar, void* values, std::optional<size_t> item) {
        const hid_t selection = own(H5Dget_space(dataset));
        if (item) {
            std::vector<hsize_t> corner(shape.size());
            corner[0] = *item;
            shape[0] = 1;
            check(
                H5Sselect_hyperslab(selection, H5S_SELECT_SET, corner.data(), nullptr, to_hdf5(shape).data(), nullptr));
        }
        check(H5Dread(dataset, native_type(scalar), space(shape), selection, H5P_DEFAULT, values));
    }

private:
    const std::scoped_lock<std::mutex> lock_{library_mutex};
    const Hdf5File& file_;
    std::string subject_;
    std::vector<hid_t> handles_;
};

Hdf5File Hdf5File::open(const std::filesystem::path& path) {
    require_file(path);
    return Hdf5File(path);
}

Hdf5File Hdf5File::create(const std::filesystem::path& path) { return {path, true}; }

Hdf5File::Hdf5File(std::filesystem::path path) : Hdf5File(std::move(path), false) {
    capacity_bytes_ = 1.0 * max_deflate_ratio * file_size(path_);
    const auto is_text = [&] {
        Access access(*this, "the attribute format");
        return H5Tget_class(access.own(H5Aget_type(access.attribute("/", "format")))) == H5T_STRING;
    };
    if (has_attribute("/", "format") && is_text()) format_ = text("/", "format");
    if (!format_.starts_with("Echolux ")) format_.clear();
    const FileFormat* known = std::ranges::find(file_formats, format_, &FileFormat::name);
    if (known == std::end(file_formats)) return;
    const auto version = attribute<int64_t>("/", "format_version");
    if (version > known->version) throw NewerFile(path_.string(), *known, version);
    if (version < 1) fail("the attribute format_version is damaged");
}

Hdf5File::Hdf5File(std::filesystem::path path, bool writing) : path_(std::move(path)), writing_(writing) {
    Access access(*this, "the file");
    const hid_t properties = access.own(H5Pcreate(H5P_FILE_ACCESS));
    access.check(H5Pset_fapl_sec2(properties));
    // A file has one writer and is never changed afterwards, so locks could only fail, as they do on NFS.
    access.check(H5Pset_file_locking(properties, false, true));
    if (writing) {
        access.check(H5Pset_libver_bounds(properties, H5F_LIBVER_V110, H5F_LIBVER_V110));  // checksums its metadata
        id_ = access.check(H5Fcreate(path_.c_str(), H5F_ACC_TRUNC, access.timeless(H5P_FILE_CREATE), properties));
    } else {
        id_ = H5Fopen(path_.c_str(), H5F_ACC_RDONLY, properties);
        // In conda, h5py shares this library, which opens a file twice only with the same choice of locks.
        if (id_ < 0) id_ = H5Fopen(path_.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
        if (id_ < 0) fail(H5Fis_hdf5(path_.c_str()) > 0 ? "is damaged or cut short" : "is not an HDF5 file");
    }
}

Hdf5File::~Hdf5File() {
    if (id_ >= 0) Access(*this, "the file").close_file(id_);
}

void Hdf5File::close() {
    Access access(*this, "the file");
    access.check(access.close_file(std::exchange(id_, -1)));
}

bool Hdf5File::has(const std::string& name) const {
    const Access access(*this, name);
    for (size_t end = name.find('/', 1); end != std::string::npos; end = name.find('/', end + 1)) {
        if (access.check(H5Lexists(id_, name.substr(0, end).c_str(), H5P_DEFAULT)) == 0) return false;
    }
    return access.check(H5Lexists(id_, name.c_str(), H5P_DEFAULT)) > 0;
}

std::vector<std::string> Hdf5File::list(const std::string& group) const {
    std::vector<std::string> names;
    const auto add = [](hid_t, const char* name, const H5L_info_t*, void* found) {
        static_cast<std::vector<std::string>*>(found)->emplace_back(name);
        return 0;
    };
    Access(*this, group)
        .check(
            H5Literate_by_name(id_, group.c_str(), H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, add, &names, H5P_DEFAULT));
    std::ranges::sort(names);  // asked to sort a damaged group, HDF5 frees memory that it never set
    return names;
}

bool Hdf5File::is_array(const std::string& name) const {
    Access access(*this, name);
    return H5Iget_type(access.own(H5Oopen(id_, name.c_str(), H5P_DEFAULT))) == H5I_DATASET;
}

Shape Hdf5File::shape(const std::string& name) const {
    Access access(*this, name);
    return access.shape(access.array(name));
}

Scalar Hdf5File::scalar(const std::string& name) const {
    Access access(*this, name);
    return access.scalar(access.array(name));
}

void Hdf5File::claim(const std::string& name, Scalar scalar, const Shape& shape) const {
    Access access(*this, name);
    const hid_t dataset = access.array(name);
    if (const Shape found = access.shape(dataset); found != shape) {
        fail(fmt::format("{} is {}, but the rest of the file makes it {}", name, fmt::join(found, "x"),
                         fmt::join(shape, "x")));
    }
    if (access.scalar(dataset) != scalar) fail(name + " holds the wrong type of number");
    claimed_bytes_ += byte_count(shape, size_of(scalar));
    if (claimed_bytes_ > capacity_bytes_) fail("its arrays are more than the file can hold");
}

void Hdf5File::read(const std::string& name, Scalar scalar, std::span<std::byte> values,
                    std::optional<size_t> item) const {
    ChunkLayout layout;
    std::vector<Chunk> chunks;
    {
        Access access(*this, name);
        const hid_t dataset = access.array(name);
        layout = access.layout(dataset);
        layout.value_bytes = size_of(scalar);
        if ((item && (layout.shape.empty() || *item >= layout.shape[0])) || layout.bytes(item) != values.size()) {
            fail(name + " has the wrong shape");
        }
        if (values.empty()) return;
        const bool own_chunks = !layout.chunk.empty() && (!item || layout.chunk[0] == 1) &&
                                H5Tequal(access.own(H5Dget_type(dataset)), native_type(scalar)) > 0;
        if (own_chunks) chunks = layout.chunks(item);
        if (!own_chunks || !access.read_packed(dataset, chunks, layout.chunk_bytes())) {
            access.read_converted(dataset, layout.shape, scalar, values.data(), item);
            return;
        }
    }
    parallel_for(chunks.size(), [&](size_t index) {
        const Chunk& chunk = chunks[index];
        if (!unpack_chunk(chunk.packed, layout, values.subspan(chunk.offset, chunk.size))) fail(name + " is damaged");
    });
}

void Hdf5File::create_array(const std::string& name, Scalar scalar, const Shape& shape, bool by_item) {
    Access access(*this, name);
    access.create_parents(name);
    const hid_t properties = access.timeless(H5P_DATASET_CREATE);
    if (element_count(shape) > 0) {
        access.check(
            H5Pset_chunk(properties, shape.size(), to_hdf5(choose_chunk(shape, size_of(scalar), by_item)).data()));
        access.check(H5Pset_shuffle(properties));
        access.check(H5Pset_deflate(properties, 1));
        access.check(H5Pset_fletcher32(properties));
    }
    access.own(
        H5Dcreate2(id_, name.c_str(), native_type(scalar), access.space(shape), H5P_DEFAULT, properties, H5P_DEFAULT));
}

void Hdf5File::write_pieces(std::span<const Piece> pieces) {
    struct Task {
        const Piece* piece;
        const ChunkLayout* layout;
        Chunk chunk;
    };
    std::map<std::string_view, ChunkLayout> layouts;
    std::vector<Task> tasks;
    for (const Piece& piece : pieces) {
        const auto [entry, is_new] = layouts.try_emplace(piece.name);
        ChunkLayout& layout = entry->second;
        if (is_new) {
            Access access(*this, piece.name);
            layout = access.layout(access.array(piece.name));
        }
        if (layout.bytes(piece.item) != piece.values.size())
            throw std::logic_error(piece.name + " is written with the wrong size");
        if (piece.values.empty()) continue;
        for (Chunk& chunk : layout.chunks(piece.item)) tasks.push_back({&piece, &layout, std::move(chunk)});
    }
    // A round at a time, so that the packed copy stays small.
    const size_t round_size = size_t{32} * thread_count();
    for (size_t first = 0; first < tasks.size(); first += round_size) {
        std::vector<std::vector<std::byte>> packed(std::min(round_size, tasks.size() - first));
        parallel_for(packed.size(), [&](size_t slot) {
            const auto& [piece, layout, chunk] = tasks[first + slot];
            packed[slot] =
                pack_chunk(piece->values.subspan(chunk.offset, chunk.size), layout->chunk_bytes(), layout->value_bytes);
            append_checksum(packed[slot]);
        });
        for (size_t slot = 0; slot < packed.size(); ++slot) {
            const auto& [piece, layout, chunk] = tasks[first + slot];
            Access access(*this, piece->name);
            access.check(H5Dwrite_chunk(access.array(piece->name), H5P_DEFAULT, 0, to_hdf5(chunk.corner).data(),
                                        packed[slot].size(), packed[slot].data()));
        }
    }
}

bool Hdf5File::has_attribute(const std::string& object, const std::string& name) const {
    return Access(*this, object).check(H5Aexists_by_name(id_, object.c_str(), name.c_str(), H5P_DEFAULT)) > 0;
}

std::string Hdf5File::text(const std::string& object, const std::string& name) const {
    const std::string text = Access(*this, "the attribute " + name).text(object, name);
    if (has_attribute(object, checksum_name(name)) &&
        attribute<uint32_t>(object, checksum_name(name)) != checksum(text))
        fail(fmt::format("the attribute {} is damaged; if you changed it, delete {}", name, checksum_name(name)));
    return text;
}

void Hdf5File::set_checked_text(const std::string& object, const std::string& name, const std::string& text) {
    set_text(object, name, text);
    set_attribute(object, checksum_name(name), checksum(text.c_str()));
}

void Hdf5File::set_text(const std::string& object, const std::string& name, const std::string& text) {
    Access access(*this, name);
    const char* letters = text.c_str();
    access.write_attribute(object, name, access.text_type(), access.space({}), static_cast<const void*>(&letters));
}

void Hdf5File::read_attribute(const std::string& object, const std::string& name, Scalar scalar,
                              std::span<std::byte> values) const {
    Access access(*this, "the attribute " + name);
    const hid_t attribute = access.attribute(object, name);
    const hssize_t count = H5Sget_simple_extent_npoints(access.own(H5Aget_space(attribute)));
    access.check(count * size_of(scalar) == values.size() ? H5Aread(attribute, native_type(scalar), values.data())
                                                          : -1);
}

void Hdf5File::write_attribute(const std::string& object, const std::string& name, Scalar scalar,
                               std::span<const std::byte> values) {
    Access access(*this, name);
    const size_t count = values.size() / size_of(scalar);
    access.write_attribute(object, name, native_type(scalar), access.space(count == 1 ? Shape{} : Shape{count}),
                           values.data());
}

void Hdf5File::set_format(const std::string& format) {
    set_checked_text("/", "format", format);
    set_attribute("/", "format_version", std::ranges::find(file_formats, format, &FileFormat::name)->version);
}

void Hdf5File::require_format(std::string_view format) const {
    if (format_ == format) return;
    fail(fmt::format("expected an {}, but this is {}", format,
                     format_.empty() ? "another kind of HDF5 file" : "an " + format_));
}

void Hdf5File::fail(std::string_view cause) const { reject("{}: {}", path_.string(), cause); }

}  // namespace echolux
