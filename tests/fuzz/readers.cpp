// One libFuzzer program for all readers; ECHOLUX_FUZZ names the target. A reader must succeed or throw an InputError.
#include <unistd.h>

#include <cstring>
#include <fstream>

#include "apps/server/query.h"
#include "camera_models/files/sensor_images.h"
#include "camera_models/files/table.h"
#include "core/input_file.h"
#include "core/parallel.h"
#include "core/picture_file.h"
#include "core/transient_file.h"
#include "datasets/dataset_reader.h"
#include "datasets/exchange/hci_files.h"
#include "datasets/recipes/recipe.h"
#include "datasets/recipes/records.h"
#include "datasets/samples/transient_set.h"
#include "scenes/import/model.h"
#include "scenes/import/model_checks.h"
#include "scenes/scene_file.h"

namespace echolux {
namespace {

namespace fs = std::filesystem;
using File = const fs::path&;

const fs::path seeds = fs::path(ECHOLUX_TESTS_FOLDER) / "fuzz/seeds";

std::string contents(File file) { return read_bytes(file, SIZE_MAX); }

Camera camera_of(std::string_view yaml) { return Camera::from_config(Config::parse(yaml, "camera")); }

void read_all(const Frames& frames) {
    std::vector<float> values(frames.frame_size());
    for (size_t frame = 0; frame < frames.count; ++frame) frames.read(frame, values);
}

/// What loads must also be safe to use: with smooth codes, sharp codes, another lens, and views.
void take_samples(File transient) {
    static const std::vector<Sampler> samplers{
        Sampler(camera_of("{type: itof, frequencies_hz: [80e6], phases: 3, interval_s: 0.01}"),
                Augmentation::load("default")),
        Sampler(camera_of("{extends: kinect2, interval_s: 0, lens: {size: [9, 7], focal_px: 14}}"),
                Augmentation::load("default")),
        Sampler(Camera::load("hamiltonian3")),
        Sampler(Camera::load((seeds / "camera-views.yaml").string()),
                Augmentation::from_config(Config::parse("texture: {albedo_scale: [0.2, 1]}", "augmentation")))};
    const TransientSet set({&transient, 1});
    for (const Sampler& sampler : samplers) {
        try {
            set.sample(sampler, {}, sampler.fields(std::vector<std::string>{"default", "hha", "camera_from_box"}));
        } catch (const InputError&) {
            continue;
        }
    }
}

/// Checksums stop nearly every change to a file's own bytes, so this input is a list of edits to what the file holds.
/// Each has 8 bytes: the array, a place in it, and four new bytes.
void edit_transient(File edits) {
    static const Transient original = load_transient(seeds / "transient.h5");
    Transient transient = original;
    std::vector<std::span<std::byte>> arrays;
    const auto add = [&](auto&&... values) { (arrays.push_back(std::as_writable_bytes(std::span(values))), ...); };
    const auto add_one = [&](auto&... value) { add(std::span(&value, 1)...); };
    for (Light* light : {&transient.light, &transient.slices[0].light}) {
        auto& [width, height, returns, links, probes] = *light;
        add(returns.first, returns.path_m, returns.spread_m, returns.energy, returns.response, returns.range_m,
            returns.normal, returns.object, returns.bounces, links.first, links.probe, links.weight, probes.first,
            probes.first_bin, probes.scale);
        add_one(probes.bin_width_m);
    }
    LightField& field = transient.light_fields[0];
    for (Labels* labels : {&transient.labels, &field.labels})
        add(labels->range_m.values(), labels->normal.values(), labels->albedo.values(), labels->object.values());
    add(transient.emitters, transient.objects, transient.slices[0].flow_px.values(), field.normal.values(),
        field.object.values(), field.base_share.values());
    add_one(transient.lens.fx_px, transient.lens.cx_px, transient.lens.distortion, transient.world_from_camera,
            transient.world_up, transient.slices[0].time_s, field.radiance_of_white);

    const std::string list = contents(edits);
    for (size_t at = 0; at + 8 <= list.size(); at += 8) {
        uint32_t where = 0;
        std::memcpy(&where, &list[at], 4);
        const std::span<std::byte> array = arrays[where % 256 % arrays.size()];
        std::memcpy(&array[where / 256 % (array.size() / 4) * 4], &list[at + 4], 4);
    }
    const fs::path edited = edits.parent_path() / "edited.h5";
    OutputFile output(edited);
    save_transient(transient, output);
    take_samples(edited);
}

void read_dataset(File file) {
    const DatasetReader dataset(file);
    dataset.camera();
    for (const std::string& field : dataset.fields()) dataset.read(field, 0);
    dataset.lens(0);
}

void read_model(File file) {
    Assets assets;
    load_model({file, ModelRequest::Normals::smooth}, assets);
}

void read_obj(File file) {
    check_obj(contents(file), file);
    if (std::optional<Mesh> mesh = read_bare_obj(contents(file), {file})) mesh->repair();
}

void read_picture(File file) {
    const PictureFile picture(file);
    picture.rgb16();
    picture.rgba8();
    picture.radiance();
}

void read_sensor_image(File file) {
    static const Camera camera = camera_of(
        "{extends: lytro-f01, lens: {size: [4, 4], focal_px: 6}, lenslets: {sensor_px: [36, 34], offset_px: [0, 0]}}");
    read_all(open_sensor_images({&file, 1}, camera, {}).frames);
}

void read_query(File file) {
    const Query query(contents(file));
    query.count("seed", 0);
    query.number("scale", 1, positive);
    query.list("fields");
    query.allow({"seed", "scale", "fields"});
}

struct Target {
    std::string_view name;  ///< of the file that the input is saved as; its seeds have the same start and ending
    void (*read)(File);
};
constexpr Target targets[] = {
    {"transient.h5", [](File file) { load_transient(file); }},
    {"edits", edit_transient},
    {"dataset.h5", read_dataset},
    {"manifest.json", [](File file) { Manifest::read(file); }},
    {"scene.yaml", [](File file) { fingerprint(load_scene(file)); }},
    {"scene.xml", [](File file) { fingerprint(load_scene(file)); }},
    {"camera.yaml", [](File file) { describe(Camera::load(file.string())); }},
    {"augmentation.yaml", [](File file) { Augmentation::load(file.string()); }},
    {"recipe.yaml", [](File file) { Recipe::load(file.string()); }},
    {"table.csv", [](File file) { NumberTable::load(file); }},
    {"parameters.cfg", [](File file) { HciParameters::load(file); }},
    {"truth.pfm", [](File file) { load_pfm(file); }},
    {"model.obj", read_obj},
    {"model.ply", read_model},
    {"model.stl", read_model},
    {"picture", read_picture},
    {"frames.npy", [](File file) { read_all(open_images(file, {})); }},
    {"lytro.raw", read_sensor_image},
    {"query.txt", read_query},
};

const Target* target = nullptr;
fs::path folder;  ///< holds the input beside copies of the seeds, which it may name

}  // namespace
}  // namespace echolux

/// Without a target, lists them.
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*words*/) {  // NOLINT(readability-identifier-naming)
    using namespace echolux;
    const char* name = std::getenv("ECHOLUX_FUZZ");
    target = std::ranges::find(targets, name == nullptr ? "" : name, &Target::name);
    if (target == std::end(targets)) {
        for (const Target& known : targets) fmt::print("{}\n", known.name);
        std::exit(name == nullptr ? 0 : 2);
    }
    limit_threads(1);
    folder = fs::temp_directory_path() / fmt::format("echolux-fuzz-{}", getpid());
    fs::copy(seeds, folder);
    std::atexit([] { remove_all(folder); });
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {  // NOLINT(readability-identifier-naming)
    using namespace echolux;
    const fs::path file = folder / target->name;
    remove(file);
    std::ofstream(file, std::ios::binary).write(bytes, size);
    try {
        target->read(file);
    } catch (const InputError&) {
        return 0;
    }
    return 0;
}
