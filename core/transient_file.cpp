#include "core/transient_file.h"

#include <numeric>

#include "core/light_field_file.h"
#include "core/parallel.h"
#include "core/placement.h"

namespace echolux {
namespace {

/// The numbers that an array or an attribute may hold. NaN is never among them.
struct Within {
    double low, high;
};
constexpr Within any{-HUGE_VAL, HUGE_VAL}, finite{-1e30, 1e30}, flags{0, 1};
constexpr Within lengths_m{0, max_stored_length_m}, light_levels{0, max_stored_light};
constexpr double rounded_one = 1.001;
constexpr Within unit_vectors{-rounded_one, rounded_one};

// The layout is written once, as calls on an archive: a Writer, or a Reader that fills the same members. Each array
// comes after those that decide its length and its bounds.

template <typename Archive, typename LightType>
void visit_light(Archive& archive, const std::string& group, LightType& light, Within objects) {
    auto& [width, height, returns, links, probes] = light;
    const size_t histograms = archive.rows(group + "probes/count", probes.scale) / 2 * 2;
    const size_t codes = archive.runs(group + "probes/count", probes.first, histograms, {0, max_path_bins});
    archive.column(group + "probes/first_bin", probes.first_bin, histograms, {-max_path_bins, max_path_bins});
    archive.column(group + "probes/scale", probes.scale, histograms, light_levels);
    archive.column(group + "probes/code", probes.code, codes, any);
    archive.attribute(group + "probes", "bin_width_m", probes.bin_width_m, {min_bin_width_m, max_bin_width_m});

    const size_t count = archive.runs(group + "returns/count", returns.first, static_cast<size_t>(width) * height, any);
    archive.column(group + "returns/path_m", returns.path_m, count, lengths_m);
    archive.column(group + "returns/spread_m", returns.spread_m, count, lengths_m);
    archive.column(group + "returns/energy", returns.energy, count, light_levels);
    archive.column(group + "returns/response", returns.response, count, light_levels);
    archive.column(group + "returns/range_m", returns.range_m, count, lengths_m);
    archive.column(group + "returns/normal", returns.normal, count, any);
    archive.column(group + "returns/object", returns.object, count, objects);
    archive.column(group + "returns/bounces", returns.bounces, count, {1, 255});
    archive.column(group + "returns/diffuse", returns.diffuse, count, flags);

    const size_t link_count = archive.runs(group + "links/count", links.first, count, any);
    archive.column(group + "links/probe", links.probe, link_count, {0, histograms / 2.0 - 1});
    archive.column(group + "links/weight", links.weight, link_count, any);
}

template <typename Archive, typename LabelsType>
void visit_labels(Archive& archive, const std::string& group, LabelsType& labels, const Lens& lens, Within objects) {
    archive.image(group + "labels/range_m", labels.range_m, lens, lengths_m);
    archive.image(group + "labels/normal", labels.normal, lens, unit_vectors);
    archive.image(group + "labels/albedo", labels.albedo, lens, {0, rounded_one});
    archive.image(group + "labels/object", labels.object, lens, objects);
    archive.image(group + "labels/emitter_shadow", labels.emitter_shadow, lens, flags);
    archive.image(group + "labels/specular", labels.specular, lens, flags);
}

std::string light_field_group(size_t index) { return fmt::format("light_fields/{}/", index); }

Within object_numbers(const Transient& transient) { return {0, 1.0 * transient.objects.size()}; }

template <typename Archive, typename TransientType>
void visit_transient(Archive& archive, TransientType& transient) {
    const Lens& lens = transient.lens;
    const Within objects = object_numbers(transient);
    archive.attribute("/", "noise_mm", transient.report.noise_mm);
    archive.attribute("/", "lost_energy_share", transient.report.lost_energy_share);
    archive.attribute("/", "max_path_m", transient.report.max_path_m);
    archive.attribute("/", "paths_per_pixel", transient.report.paths_per_pixel);
    archive.attribute("/", "seed", transient.report.seed);
    archive.attribute("/", "world_up", transient.world_up, unit_vectors);
    visit_labels(archive, "", transient.labels, lens, objects);
    if (archive.has("rgb", transient.rgb)) archive.image("rgb", transient.rgb, lens, finite);
    visit_light(archive, "", transient.light, objects);
    for (size_t index = 0; index < transient.slices.size(); ++index) {
        const std::string group = fmt::format("slices/{}/", index);
        archive.image(group + "flow_px", transient.slices[index].flow_px, lens, any);
        archive.attribute(group, "time_s", transient.slices[index].time_s, finite);
        visit_light(archive, group, transient.slices[index].light, objects);
    }
    for (size_t index = 0; index < transient.light_fields.size(); ++index) {
        auto& field = transient.light_fields[index];
        visit_labels(archive, light_field_group(index), field.labels, field.lens, objects);
    }
}

/// A vector's components make a last axis.
template <typename T>
Shape with_components(Shape shape) {
    if (!std::is_arithmetic_v<T>) shape.push_back(sizeof(T) / size_of(scalar_of<T>()));
    return shape;
}

template <typename Number>
bool all_within(std::span<const Number> numbers, Within bounds) {
    if constexpr (std::is_integral_v<Number>) {
        if (bounds.high < bounds.low) return numbers.empty();
        if (std::isinf(bounds.high)) return true;
    }
    const auto low = static_cast<Number>(bounds.low), high = static_cast<Number>(bounds.high);
    int outside = 0;
    for (const Number number : numbers) outside |= static_cast<int>(!(number >= low) | !(number <= high));
    return outside == 0;
}

/// The numbers that vectors or arrays are made of.
template <typename T>
auto numbers_in(std::span<const T> values) {
    const auto as = [&]<typename Number>(Number) {
        return std::span(reinterpret_cast<const Number*>(values.data()), values.size_bytes() / sizeof(Number));
    };
    if constexpr (requires { T::x; }) {
        return as(T{}.x);
    } else if constexpr (requires { typename T::value_type; }) {
        return as(typename T::value_type{});
    } else {
        return values;
    }
}

struct Writer {
    Hdf5File& file;

    size_t rows(const std::string& /*name*/, const auto& column) const { return column.size(); }
    bool has(const std::string& /*name*/, const auto& image) const { return !image.empty(); }
    template <typename T>
    void column(const std::string& name, const std::vector<T>& values, size_t /*rows*/ = 0, Within /*bounds*/ = {}) {
        file.write(name, with_components<T>({values.size()}), std::span(values));
    }
    /// Lengths compress far better than offsets.
    size_t runs(const std::string& name, const std::vector<uint32_t>& first, size_t /*rows*/, Within /*lengths*/) {
        std::vector<uint32_t> counts(first.size() - 1);
        std::transform(first.begin() + 1, first.end(), first.begin(), counts.begin(), std::minus());
        column(name, counts);
        return first.back();
    }
    template <typename T>
    void image(const std::string& name, const Image<T>& pixels, const Lens& lens, Within /*bounds*/) {
        file.write(name, with_components<T>({size_t(lens.height), size_t(lens.width)}), pixels.values());
    }
    template <typename T>
    void attribute(const std::string& object, const std::string& name, const T& value, Within /*bounds*/ = {}) {
        file.set_attribute(object, name, value);
    }
};

/// Checks every shape in order, but leaves most arrays to `finish`, which reads them together: one array alone leaves
/// cores idle while it is fetched, cleared and checked.
struct Reader {
    const Hdf5File& file;
    std::vector<std::function<void()>> pending = {};

    size_t rows(const std::string& name, const auto&... /*column*/) const {
        const Shape shape = file.shape(name);
        return shape.empty() ? 0 : shape[0];
    }
    bool has(const std::string& name, const auto& /*image*/) const { return file.has(name); }
    template <typename T>
    void check(const std::string& name, std::span<const T> values, Within bounds) const {
        if (!all_within(numbers_in(values), bounds))
            file.fail(fmt::format("{} holds a number that is not from {:g} to {:g}", name, bounds.low, bounds.high));
    }
    template <typename T>
    void fill(const std::string& name, std::span<T> values, Within bounds) const {
        file.read(name, values);
        check<T>(name, values, bounds);
    }
    template <typename T>
    void column(const std::string& name, std::vector<T>& values, size_t rows, Within bounds) {
        file.claim(name, scalar_of<T>(), with_components<T>({rows}));
        pending.emplace_back([=, this, &values] {
            values.resize(rows);
            fill(name, std::span(values), bounds);
        });
    }
    /// A column that is needed at once.
    template <typename T>
    std::vector<T> table(const std::string& name, size_t rows, Within bounds) const {
        file.claim(name, scalar_of<T>(), with_components<T>({rows}));
        std::vector<T> values;
        values.reserve(rows + 1);  // for `runs`
        values.resize(rows);
        fill(name, std::span(values), bounds);
        return values;
    }
    /// Returns their total length.
    size_t runs(const std::string& name, std::vector<uint32_t>& first, size_t rows, Within lengths) const {
        first = table<uint32_t>(name, rows, lengths);
        if (std::accumulate(first.begin(), first.end(), uint64_t{0}) > UINT32_MAX)
            file.fail(name + " adds up to over 2^32");
        first.push_back(0);
        std::exclusive_scan(first.begin(), first.end(), first.begin(), uint32_t{0});
        return first.back();
    }
    template <typename T>
    void image(const std::string& name, Image<T>& pixels, const Lens& lens, Within bounds) {
        file.claim(name, scalar_of<T>(), with_components<T>({size_t(lens.height), size_t(lens.width)}));
        pixels = Image<T>::unset(lens.width, lens.height);
        pending.emplace_back([=, this, &pixels] { fill(name, pixels.values(), bounds); });
    }
    template <typename T>
    void attribute(const std::string& object, const std::string& name, T& value) const {
        value = file.attribute<T>(object, name);
    }
    template <typename T>
    void attribute(const std::string& object, const std::string& name, T& value, Within bounds) const {
        attribute(object, name, value);
        check<T>("the attribute " + name, {&value, 1}, bounds);
    }
    size_t members(const std::string& group) const { return file.has(group) ? file.list(group).size() : 0; }
    void finish() const {
        parallel_for(pending.size(), [&](size_t index) { pending[index](); });
    }
};

using EmitterRow = std::array<double, 5>;
using Matrix = std::array<double, 16>;

void write_emitters(Writer& writer, const std::vector<Emitter>& emitters) {
    std::vector<EmitterRow> rows;
    rows.reserve(emitters.size());
    for (const auto& [offset_m, cone_deg, share] : emitters)
        rows.push_back({offset_m.x, offset_m.y, offset_m.z, cone_deg, share});
    writer.column("emitters", rows);
}

std::vector<Emitter> read_emitters(const Reader& reader) {
    const auto rows = reader.table<EmitterRow>("emitters", std::max<size_t>(reader.rows("emitters"), 1), any);
    std::vector<Emitter> emitters(rows.size());
    reader.file.checked([&] {
        std::ranges::transform(rows, emitters.begin(), [](const EmitterRow& row) {
            return emitter_from({row[0], row[1], row[2], row[3]}, row[4]);
        });
    });
    return emitters;
}

void write_objects(Writer& writer, const std::vector<ObjectLabel>& objects) {
    std::vector<uint8_t> classes;
    std::vector<Matrix> boxes;
    for (const ObjectLabel& object : objects) {
        classes.push_back(object.nyu40_class);
        boxes.push_back(object.world_from_box.matrix());
    }
    writer.column("objects/nyu40_class", classes);
    writer.column("objects/world_from_box", boxes);
}

std::vector<ObjectLabel> read_objects(const Reader& reader) {
    const auto classes = reader.table<uint8_t>("objects/nyu40_class", reader.rows("objects/nyu40_class"), {0, 40});
    const auto boxes = reader.table<Matrix>("objects/world_from_box", classes.size(), finite);
    std::vector<ObjectLabel> objects(classes.size());
    for (size_t n = 0; n < objects.size(); ++n) objects[n] = {classes[n], Transform::from_matrix(boxes[n])};
    return objects;
}

}  // namespace

void save_transient(const Transient& transient, OutputFile& output) {
    Hdf5File file = Hdf5File::create(output.temporary_path());
    file.set_format(transient_format);
    file.set_checked_text("/", "scene_id", transient.scene_id);
    file.set_attribute("/", "lens", transient.lens.to_numbers());
    file.set_attribute("/", "world_from_camera", transient.world_from_camera.matrix());
    file.set_attribute("/", "bandwidth_hz", transient.light.probes.bandwidth_hz());
    file.set_attribute("/", "noise_frequencies_hz", RenderReport::noise_frequencies_hz);
    file.set_attribute<uint8_t>("/", "unbiased", transient.report.unbiased ? 1 : 0);
    if (!transient.report.has_impulse_response) file.set_attribute<uint8_t>("/", "colour_only", 1);
    Writer writer{file};
    write_emitters(writer, transient.emitters);
    write_objects(writer, transient.objects);
    for (size_t index = 0; index < transient.light_fields.size(); ++index)
        write_light_field(transient.light_fields[index], file, light_field_group(index));
    visit_transient(writer, transient);
    file.close();
    output.commit();
}

Transient load_transient(const std::filesystem::path& path) {
    const Hdf5File file = Hdf5File::open(path);
    file.require_format(transient_format);
    Reader reader{file};
    const auto lens_numbers = file.attribute<std::array<double, 11>>("/", "lens");
    const auto pose_numbers = file.attribute<Matrix>("/", "world_from_camera");
    const Lens lens = file.checked([&] { return Lens::from_numbers(lens_numbers); });
    Transient transient{.lens = lens,
                        .world_from_camera = file.checked([&] { return pose_from(pose_numbers); }),
                        .emitters = read_emitters(reader),
                        .scene_id = file.text("/", "scene_id"),
                        .objects = read_objects(reader),
                        .report = {.unbiased = file.attribute<uint8_t>("/", "unbiased") != 0,
                                   .has_impulse_response = !file.has_attribute("/", "colour_only")},
                        .light = {lens.width, lens.height}};
    transient.slices.resize(reader.members("slices"), {.light = transient.light});
    for (size_t index = 0, count = reader.members("light_fields"); index < count; ++index) {
        const std::string group = light_field_group(index);
        const LightField& field = transient.light_fields.emplace_back(read_light_field(file, group));
        reader.check(group + "object", field.object.values(), object_numbers(transient));
    }
    visit_transient(reader, transient);
    reader.finish();
    if (std::abs(length(transient.world_up) - 1) > rounded_one - 1) file.fail("its world_up is not a unit vector");
    if (std::ranges::adjacent_find(transient.slices, std::greater_equal(), &TimeSlice::time_s) !=
        transient.slices.end())
        file.fail("its slices are out of order");
    return transient;
}

}  // namespace echolux
