#include "datasets/describe_file.h"

#include <fmt/ranges.h>

#include <map>

#include "camera_models/camera.h"
#include "core/error.h"
#include "core/input_file.h"
#include "core/presets.h"
#include "core/transient_file.h"
#include "datasets/augment/augmentation.h"
#include "datasets/dataset_reader.h"
#include "datasets/exchange/view_folder.h"
#include "datasets/file_kinds.h"
#include "datasets/recipes/recipe.h"
#include "datasets/recipes/store.h"
#include "datasets/views/light_field_source.h"
#include "scenes/scene_file.h"

namespace echolux {
namespace {

std::string line(std::string_view label, std::string_view text) { return fmt::format("  {:<17} {}\n", label, text); }

std::string describe_lens(const Lens& lens) {
    return line("lens", fmt::format("{}x{} px, focal length {:.2f} px, centre ({:.2f}, {:.2f}){}", lens.width,
                                    lens.height, lens.fx_px, lens.cx_px, lens.cy_px,
                                    lens.distortion == Lens{}.distortion ? "" : ", distorted"));
}

std::string describe_emitter(const Emitter& emitter) {
    const auto [x_m, y_m, z_m] = emitter.offset_m;
    return line("emitter", fmt::format("at ({:g}, {:g}, {:g}) m, cone {:g} degrees", x_m, y_m, z_m, emitter.cone_deg));
}

std::string describe_light_field(const LightField& field) {
    const auto [rows, columns, baseline_m, focus_m] = field.views.grid;
    return line("light field",
                fmt::format("{}x{} views of {}x{} px, {}", rows, columns, field.lens.width, field.lens.height,
                            baseline_m > 0 ? fmt::format("{:g} m apart, focused at {:g} m", baseline_m, focus_m)
                                           : "with no known baseline or lens"));
}

std::string describe_transient(const Transient& transient) {
    const RenderReport& report = transient.report;
    const Light& light = transient.light;
    std::string text = line("scene", fmt::format("{}, {} objects", transient.scene_id, transient.objects.size())) +
                       describe_lens(transient.lens);
    if (!transient.rgb.empty()) text += line("colour image", "yes");
    for (const LightField& field : transient.light_fields) text += describe_light_field(field);
    if (!report.has_impulse_response) return text;
    for (const Emitter& emitter : transient.emitters) text += describe_emitter(emitter);
    text += line("light", fmt::format("{} returns, {} probes{}", light.returns.size(), light.probes.size(),
                                      report.unbiased ? ", unbiased" : ""));
    text += line("bandwidth", fmt::format("{:.0f} MHz, in bins of {:g} m", light.probes.bandwidth_hz() / 1e6,
                                          light.probes.bin_width_m));
    text += line("render", fmt::format("{:.3g} indirect paths a pixel, seed {}", report.paths_per_pixel, report.seed));
    for (size_t f = 0; f < report.noise_mm.size(); ++f) {
        text += line(f == 0 ? "render noise" : "", fmt::format("{:.2f} mm at {:.0f} MHz", report.noise_mm[f],
                                                               RenderReport::noise_frequencies_hz[f] / 1e6));
    }
    text += line("lost energy",
                 fmt::format("{:.3g}% past {:g} m of path", 100 * report.lost_energy_share, report.max_path_m));
    if (transient.slices.empty()) return text;
    return text + line("motion", fmt::format("{} slices from {:g} to {:g} s", transient.slices.size(),
                                             transient.slices.front().time_s, transient.slices.back().time_s));
}

std::string describe_arrays(const Hdf5File& file, const std::string& group) {
    std::string text;
    for (const std::string& member : file.list(group.empty() ? "/" : group)) {
        const std::string name = group + member;
        if (!file.is_array(name)) {
            if (group.empty()) text += describe_arrays(file, name + "/");
            continue;
        }
        text +=
            fmt::format("  {:<24} {:<18} {:<8} {}\n", name, fmt::format("{}", fmt::join(file.shape(name), "x")),
                        name_of(file.scalar(name)), file.has_attribute(name, "unit") ? file.text(name, "unit") : "");
    }
    return text;
}

std::string describe_dataset(const DatasetReader& dataset) {
    const Hdf5File& file = dataset.file();
    std::string text = line("samples", std::to_string(dataset.size()));
    for (const char* name : {"seed", "epoch"}) {
        if (file.has_attribute("/", name)) text += line(name, std::to_string(file.attribute<uint64_t>("/", name)));
    }
    if (dataset.size() > 0 && dataset.has("lens")) text += describe_lens(dataset.lens(0));
    if (dataset.size() > 0 && dataset.has("emitter")) text += describe_emitter(dataset.emitter(0));
    return text + "\n" + describe_arrays(file, "");
}

std::string describe_hdf5(const std::filesystem::path& path) {
    const Hdf5File file = Hdf5File::open(path);
    const std::string& format = file.format();
    if (format.empty()) reject("{}: is an HDF5 file, but not one of Echolux's", path.string());
    const std::string heading = fmt::format("{}: {}, {:.1f} MB\n", path.string(), format, file_size(path) / 1e6);
    if (format == transient_format) return heading + describe_transient(load_transient(path));
    if (format == dataset_format) return heading + describe_dataset(DatasetReader(path));
    return heading + describe_arrays(file, "");
}

std::string describe_scene(const std::string& name) {
    const Scene scene = load_scene(name);
    std::string text = fmt::format("{}: a scene{}\n", name, scene.moves() ? " in motion" : "");
    text +=
        line("scene", fmt::format("{}, {} objects", scene.id, scene.objects.size())) + describe_lens(scene.view.lens);
    for (const Beam& beam : scene.beams) text += describe_emitter(beam);
    return text;
}

std::string describe_recipe(const std::string& name) {
    const Recipe recipe = Recipe::load(name);
    size_t transients = 0;
    for (const PlannedScene& scene : recipe.scenes) transients += scene.transient_count();
    return fmt::format("{}: a recipe for {} scenes and {} transients\n{}\n", name, recipe.scenes.size(), transients,
                       recipe.yaml);
}

std::string describe_set(const Store& store) {
    const Manifest manifest = Manifest::read(store.manifest_path());
    std::map<std::string, std::pair<size_t, size_t>> splits;
    for (const SceneRecord& scene : manifest.scenes) {
        splits[scene.split].first += 1;
        splits[scene.split].second += scene.samples;
    }
    std::string text = fmt::format("{}: a generated set\n", store.folder().string());
    for (const auto& [split, counts] : splits)
        text += line(split, fmt::format("{} scenes, {} samples for each camera", counts.first, counts.second));
    if (!manifest.missing.empty()) text += line("not made yet", fmt::format("{} scenes", manifest.missing.size()));
    return text + "\n" + manifest.recipe;
}

}  // namespace

std::string describe_file(const std::string& name) {
    const auto is_preset = [&](std::string_view kind) {
        return std::ranges::count(preset_names(kind), lower_case(name)) > 0;
    };
    const std::string extension = extension_of(name);
    std::error_code absent;
    if (!is_preset("cameras") && !is_preset("augmentations") && std::filesystem::is_directory(name, absent)) {
        if (const Store store(name); exists(store.manifest_path(), absent)) return describe_set(store);
        if (is_view_folder(name))
            return fmt::format("{}: a folder of views\n{}", name,
                               describe_light_field(load_source(name).light_fields[0]));
    }
    if (extension == ".h5" || (std::filesystem::is_regular_file(name, absent) && is_hdf5(name)))
        return describe_hdf5(name);
    if (extension == ".xml" || is_preset("scenes")) return describe_scene(name);
    if (is_preset("recipes")) return describe_recipe(name);

    const auto load = [&] {
        return load_preset_or_file(is_preset("augmentations") ? "augmentations" : "cameras", name);
    };
    const std::string_view kind = kind_of(load());
    if (kind == "scenes") return describe_scene(name);
    if (kind == "cameras") return describe(Camera::load(name));
    if (kind == "recipes") return describe_recipe(name);
    return fmt::format("{}: an augmentation\n{}\n", name, Augmentation::from_config(load()).yaml);
}

}  // namespace echolux
