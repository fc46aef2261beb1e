#include "core/transient_file.h"

#include <numeric>

#include "core/error.h"
#include "core/light_field_file.h"

namespace echolux {
namespace {

constexpr int format_version = 1;
constexpr int max_bin = 1 << 20;

// The layout is written once, as calls on an archive: a Writer, or a Reader that fills the same members.

template <typename Archive, typename LightType>
void visit_light(Archive& archive, const std::string& group, LightType& light) {
    archive.runs(group + "returns/count", light.returns.first);
    archive.column(group + "returns/path_m", light.returns.path_m);
    archive.column(group + "returns/spread_m", light.returns.spread_m);
    archive.column(group + "returns/energy", light.returns.energy);
    archive.column(group + "returns/response", light.returns.response);
    archive.column(group + "returns/range_m", light.returns.range_m);
    archive.column(group + "returns/normal", light.returns.normal);
    archive.column(group + "returns/object", light.returns.object);
    archive.column(group + "returns/bounces", light.returns.bounces);
    archive.column(group + "returns/diffuse", light.returns.diffuse);
    archive.runs(group + "links/count", light.links.first);
    archive.column(group + "links/probe", light.links.probe);
    archive.column(group + "links/weight", light.links.weight);
    archive.runs(group + "probes/count", light.probes.first);
    archive.column(group + "probes/first_bin", light.probes.first_bin);
    archive.column(group + "probes/scale", light.probes.scale);
    archive.column(group + "probes/code", light.probes.code);
    archive.attribute(group + "probes", "bin_width_m", light.probes.bin_width_m);
}

template <typename Archive, typename LabelsType>
void visit_labels(Archive& archive, const std::string& group, LabelsType& labels) {
    archive.image(group + "labels/range_m", labels.range_m);
    archive.image(group + "labels/normal", labels.normal);
    archive.image(group + "labels/albedo", labels.albedo);
    archive.image(group + "labels/object", labels.object);
    archive.image(group + "labels/emitter_shadow", labels.emitter_shadow);
    archive.image(group + "labels/specular", labels.specular);
}

std::string light_field_group(size_t index) { return fmt::format("light_fields/{}/", index); }

template <typename Archive, typename TransientType>
void visit_transient(Archive& archive, TransientType& transient) {
    archive.attribute("/", "noise_mm", transient.report.noise_mm);
    archive.attribute("/", "lost_energy_share", transient.report.lost_energy_share);
    archive.attribute("/", "max_path_m", transient.report.max_path_m);
    archive.attribute("/", "paths_per_pixel", transient.report.paths_per_pixel);
    archive.attribute("/", "seed", transient.report.seed);
    archive.attribute("/", "world_up", transient.world_up);
    visit_labels(archive, "", transient.labels);
    archive.optional_image("rgb", transient.rgb);
    visit_light(archive, "", transient.light);
    for (size_t index = 0; index < transient.slices.size(); ++index) {
        const std::string group = fmt::format("slices/{}/", index);
        archive.image(group + "flow_px", transient.slices[index].flow_px);
        archive.attribute(group, "time_s", transient.slices[index].time_s);
        visit_light(archive, group, transient.slices[index].light);
    }
}

/// A vector's components make a last axis.
template <typename T>
Shape with_components(Shape shape) {
    if (!std::is_arithmetic_v<T>) shape.push_back(sizeof(T) / size_of(scalar_of<T>()));
    return shape;
}

struct Writer {
    Hdf5File& file;

    template <typename T>
    void column(const std::string& name, const std::vector<T>& values) {
        file.write(name, with_components<T>({values.size()}), std::span(values));
    }
    /// Lengths compress far better than offsets.
    void runs(const std::string& name, const std::vector<uint32_t>& first) {
        std::vector<uint32_t> counts(first.size() - 1);
        std::transform(first.begin() + 1, first.end(), first.begin(), counts.begin(), std::minus());
        column(name, counts);
    }
    template <typename T>
    void image(const std::string& name, const Image<T>& pixels) {
        file.write(name, with_components<T>({size_t(pixels.height()), size_t(pixels.width())}), pixels.values());
    }
    template <typename T>
    void optional_image(const std::string& name, const Image<T>& pixels) {
        if (!pixels.empty()) image(name, pixels);
    }
    template <typename T>
    void attribute(const std::string& object, const std::string& name, const T& value) {
        file.set_attribute(object, name, value);
    }
};

struct Reader {
    const Hdf5File& file;
    const Lens& lens;

    template <typename T>
    void column(const std::string& name, std::vector<T>& values) {
        const Shape shape = file.shape(name);
        if (shape.empty() || shape != with_components<T>({shape[0]})) file.fail(name + " has the wrong shape");
        values.resize(shape[0]);
        file.read(name, std::span(values));
    }
    void runs(const std::string& name, std::vector<uint32_t>& first) {
        column(name, first);
        if (std::accumulate(first.begin(), first.end(), uint64_t{0}) > UINT32_MAX) file.fail(name + " is damaged");
        first.push_back(0);
        std::exclusive_scan(first.begin(), first.end(), first.begin(), uint32_t{0});
    }
    template <typename T>
    void image(const std::string& name, Image<T>& pixels) {
        if (file.shape(name) != with_components<T>({size_t(lens.height), size_t(lens.width)})) {
            file.fail(name + " is not the size of the lens");
        }
        pixels = Image<T>::unset(lens.width, lens.height);
        file.read(name, pixels.values());
    }
    template <typename T>
    void optional_image(const std::string& name, Image<T>& pixels) {
        if (file.has(name)) image(name, pixels);
    }
    template <typename T>
    void attribute(const std::string& object, const std::string& name, T& value) {
        value = file.attribute<T>(object, name);
    }
};

template <typename T>
bool all_within(const std::vector<T>& values, T low, T high) {
    int outside = 0;
    for (const T value : values) outside |= static_cast<int>(!(value >= low) | !(value <= high));
    return outside == 0;
}

/// Whether every index stays inside its table and every number is one that light can have.
bool is_sound(const Light& light) {
    const auto& [width, height, returns, links, probes] = light;
    const auto all_sized = [](size_t size, const auto&... columns) { return ((columns.size() == size) && ...); };
    const auto all_physical = [](const auto&... columns) { return (all_within(columns, 0.0F, 1e30F) && ...); };
    return returns.first.size() == static_cast<size_t>(width) * height + 1 &&
           all_sized(returns.first.back(), returns.path_m, returns.spread_m, returns.energy, returns.response,
                     returns.range_m, returns.normal, returns.object, returns.bounces, returns.diffuse) &&
           links.first.size() == returns.size() + 1 && all_sized(links.first.back(), links.probe, links.weight) &&
           all_sized(probes.first.size() - 1, probes.first_bin, probes.scale) && probes.scale.size() % 2 == 0 &&
           probes.first.back() == probes.code.size() && probes.bin_width_m > 0 && std::isfinite(probes.bin_width_m) &&
           (links.probe.empty() || std::ranges::max(links.probe) < probes.size()) &&
           all_within(probes.first_bin, -max_bin, max_bin) && all_within<uint8_t>(returns.bounces, 1, 255) &&
           all_physical(returns.path_m, returns.spread_m, returns.energy, returns.response, returns.range_m,
                        probes.scale);
}

using EmitterRow = std::array<double, 5>;
using Matrix = std::array<double, 16>;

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

std::vector<ObjectLabel> read_objects(Reader& reader) {
    std::vector<uint8_t> classes;
    std::vector<Matrix> boxes;
    reader.column("objects/nyu40_class", classes);
    reader.column("objects/world_from_box", boxes);
    if (classes.size() != boxes.size()) reader.file.fail("is damaged: its tables of objects do not fit together");
    std::vector<ObjectLabel> objects(classes.size());
    for (size_t n = 0; n < objects.size(); ++n) objects[n] = {classes[n], Transform::from_matrix(boxes[n])};
    return objects;
}

}  // namespace

void save_transient(const Transient& transient, OutputFile& output) {
    Hdf5File file = Hdf5File::create(output.temporary_path());
    file.set_format(transient_format, format_version);
    file.set_text("/", "scene_id", transient.scene_id);
    file.set_attribute("/", "lens", transient.lens.to_numbers());
    file.set_attribute("/", "world_from_camera", transient.world_from_camera.matrix());
    file.set_attribute("/", "bandwidth_hz", transient.light.probes.bandwidth_hz());
    file.set_attribute("/", "noise_frequencies_hz", RenderReport::noise_frequencies_hz);
    file.set_attribute<uint8_t>("/", "unbiased", transient.report.unbiased ? 1 : 0);
    if (!transient.report.has_impulse_response) file.set_attribute<uint8_t>("/", "colour_only", 1);
    std::vector<EmitterRow> emitters;
    emitters.reserve(transient.emitters.size());
    for (const auto& [offset_m, cone_deg, share] : transient.emitters) {
        emitters.push_back({offset_m.x, offset_m.y, offset_m.z, cone_deg, share});
    }
    Writer writer{file};
    writer.column("emitters", emitters);
    write_objects(writer, transient.objects);
    visit_transient(writer, transient);
    for (size_t index = 0; index < transient.light_fields.size(); ++index) {
        write_light_field(transient.light_fields[index], file, light_field_group(index));
        visit_labels(writer, light_field_group(index), transient.light_fields[index].labels);
    }
    file.close();
    output.commit();
}

Transient load_transient(const std::filesystem::path& path) {
    const Hdf5File file = Hdf5File::open(path);
    file.require_format(transient_format, format_version);
    Transient transient;
    transient.scene_id = file.text("/", "scene_id");
    const auto lens_numbers = file.attribute<std::array<double, 11>>("/", "lens");
    try {
        transient.lens = Lens::from_numbers(lens_numbers);
    } catch (const InputError& error) {
        file.fail(error.what());
    }
    transient.world_from_camera = Transform::from_matrix(file.attribute<Matrix>("/", "world_from_camera"));
    transient.report.unbiased = file.attribute<uint8_t>("/", "unbiased") != 0;
    transient.report.has_impulse_response = !file.has_attribute("/", "colour_only");
    Reader reader{file, transient.lens};
    std::vector<EmitterRow> emitters;
    reader.column("emitters", emitters);
    for (const auto& [x, y, z, cone_deg, share] : emitters) transient.emitters.push_back({{x, y, z}, cone_deg, share});
    transient.objects = read_objects(reader);
    if (file.has("slices")) transient.slices.resize(file.list("slices").size());
    visit_transient(reader, transient);

    const auto check = [&](Light& light) {
        light.width = transient.lens.width;
        light.height = transient.lens.height;
        if (emitters.empty() || !is_sound(light)) file.fail("is damaged: its tables of light do not fit together");
    };
    check(transient.light);
    const auto check_objects = [&](const Image<uint32_t>& objects) {
        if (std::ranges::max(objects.values()) > transient.objects.size())
            file.fail("is damaged: a pixel shows an object that it does not list");
    };
    check_objects(transient.labels.object);
    for (size_t index = 0; file.has("light_fields") && index < file.list("light_fields").size(); ++index) {
        LightField& field = transient.light_fields.emplace_back(read_light_field(file, light_field_group(index)));
        Reader field_reader{file, field.lens};
        visit_labels(field_reader, light_field_group(index), field.labels);
        check_objects(field.labels.object);
        check_objects(field.object);
    }
    for (TimeSlice& slice : transient.slices) check(slice.light);
    if (!std::ranges::is_sorted(transient.slices, {}, &TimeSlice::time_s)) file.fail("its slices are out of order");
    return transient;
}

}  // namespace echolux
