#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/file_formats.h"
#include "core/scalar.h"

namespace echolux {

/// An HDF5 file that plain h5py reads. Any thread may use it: one lock guards the library, and is held across fork,
/// while chunks are compressed and expanded in parallel outside it. Names are paths, such as "channels/time_s".
/// A failure to read throws an InputError that names the file; a failure to write throws a runtime_error.
class Hdf5File {
public:
    /// Throws a NewerFile for a later version of one of our formats.
    static Hdf5File open(const std::filesystem::path& path);
    /// Give it an OutputFile's temporary path, and `close()` it before the commit.
    static Hdf5File create(const std::filesystem::path& path);
    ~Hdf5File();
    Hdf5File(const Hdf5File&) = delete;
    Hdf5File& operator=(const Hdf5File&) = delete;
    void close();

    bool has(const std::string& name) const;
    /// The names in a group, sorted.
    std::vector<std::string> list(const std::string& group = "/") const;
    bool is_array(const std::string& name) const;
    Shape shape(const std::string& name) const;
    Scalar scalar(const std::string& name) const;
    /// For a caller about to load the whole array. Refuses another type or shape, and more in all than the file can
    /// hold.
    void claim(const std::string& name, Scalar scalar, const Shape& shape) const;

    /// Fills `values` with the whole array, or with one item of its first axis, converting numbers as needed.
    void read(const std::string& name, Scalar scalar, std::span<std::byte> values, std::optional<size_t> item) const;
    template <typename T>
    void read(const std::string& name, std::span<T> values, std::optional<size_t> item = {}) const {
        read(name, scalar_of<T>(), std::as_writable_bytes(values), item);
    }

    /// An array to be written whole or, with `by_item`, one item of its first axis at a time.
    void create_array(const std::string& name, Scalar scalar, const Shape& shape, bool by_item);
    /// A whole array or one item of it, in the array's own scalar.
    struct Piece {
        std::string name;
        std::span<const std::byte> values;
        std::optional<size_t> item;
    };
    /// They are packed together, in parallel, and lie in the file in this order.
    void write_pieces(std::span<const Piece> pieces);
    void write_bytes(const std::string& name, std::span<const std::byte> values, std::optional<size_t> item = {}) {
        write_pieces(std::array{Piece{name, values, item}});
    }
    template <typename T>
    void write(const std::string& name, const Shape& shape, std::span<const T> values) {
        create_array(name, scalar_of<T>(), shape, false);
        write_bytes(name, std::as_bytes(values));
    }

    bool has_attribute(const std::string& object, const std::string& name) const;
    std::string text(const std::string& object, const std::string& name) const;
    void set_text(const std::string& object, const std::string& name, const std::string& text);
    /// With a checksum beside it, which `text` checks. For texts that decide numbers, since HDF5 guards none.
    void set_checked_text(const std::string& object, const std::string& name, const std::string& text);
    /// T is a number or a std::array of them.
    template <typename T>
    T attribute(const std::string& object, const std::string& name) const {
        T value{};
        read_attribute(object, name, scalar_of<T>(), std::as_writable_bytes(std::span(&value, 1)));
        return value;
    }
    template <typename T>
    void set_attribute(const std::string& object, const std::string& name, const T& value) {
        write_attribute(object, name, scalar_of<T>(), std::as_bytes(std::span(&value, 1)));
    }

    /// Stamps the root with `format` and `format_version`.
    void set_format(const std::string& format);
    /// The root's `format`, or nothing for a file that is not ours.
    const std::string& format() const { return format_; }
    /// Refuses any other kind of file, by name.
    void require_format(std::string_view format) const;
    [[noreturn]] void fail(std::string_view cause) const;
    /// Calls `interpret`, which makes sense of numbers from this file, and adds the file's name to its InputError.
    template <typename Interpret>
    auto checked(Interpret interpret) const {
        try {
            return interpret();
        } catch (const InputError& error) {
            fail(error.what());
        }
    }

private:
    class Access;
    explicit Hdf5File(std::filesystem::path path);
    Hdf5File(std::filesystem::path path, bool writing);
    void read_attribute(const std::string& object, const std::string& name, Scalar scalar,
                        std::span<std::byte> values) const;
    void write_attribute(const std::string& object, const std::string& name, Scalar scalar,
                         std::span<const std::byte> values);

    std::filesystem::path path_;
    bool writing_;
    int64_t id_ = -1;
    mutable std::map<std::string, int64_t> arrays_;  ///< kept open, since opening costs more than a small sample
    std::string format_;
    double capacity_bytes_ = HUGE_VAL;  ///< the most that a file of its size can expand to
    mutable double claimed_bytes_ = 0;
};

}  // namespace echolux
