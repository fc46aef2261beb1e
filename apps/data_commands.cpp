#include "apps/data_commands.h"

#include <fmt/ranges.h>

#include "apps/outputs.h"
#include "apps/sampler_options.h"
#include "apps/terminal.h"
#include "core/error.h"
#include "core/presets.h"
#include "core/transient_file.h"
#include "datasets/dataset_reader.h"
#include "datasets/decode.h"
#include "datasets/dense_histogram.h"
#include "datasets/describe_file.h"
#include "datasets/exchange/view_folder.h"
#include "datasets/export.h"
#include "datasets/file_kinds.h"
#include "datasets/preview.h"
#include "datasets/render_for_cameras.h"
#include "datasets/samples/fields.h"
#include "datasets/simulate.h"
#include "scenes/scene_file.h"

namespace echolux {
namespace {

using std::filesystem::path;

std::vector<path> files_of(const path& source) {
    return is_view_folder(source) ? view_folder_files(source) : std::vector{source};
}

void render_command(CommandLine& line) {
    path scene_path, output_path;
    std::vector<std::string> camera_names;
    RenderOptions options;
    bool rgb = false, margin = false;
    line.required("SCENE", &scene_path, "A scene file, Mitsuba XML, or the preset living-room");
    line.output(output_path, "The transient to write");
    line.optional("--camera", &camera_names, "Render through the lens and emitter of these presets or files");
    line.optional("--noise-mm", &options.noise_mm, "The mean range error to reach at 16 MHz", noise_targets_mm);
    line.optional("--spp", &options.paths_per_pixel, "Mean indirect paths a pixel, in place of --noise-mm",
                  path_counts);
    line.either("--spp", "--noise-mm");
    line.optional("--unbiased", &options.unbiased, "Share no light between pixels");
    line.optional("--rgb", &rgb, "Render a colour image too");
    line.optional("--margin", &margin, "Render a little past the cameras' field, for motion augmentation");
    line.seed(options.seed);
    line.parse();
    if (rgb) options.rgb_paths_per_pixel = default_rgb_paths_per_pixel;

    std::vector<Camera> cameras;
    cameras.reserve(camera_names.size());
    for (const std::string& name : camera_names) cameras.push_back(Camera::load(name));
    Scene scene = load_scene(scene_path);
    std::ranges::for_each(scene.warnings, notify);
    for (const Camera& camera : cameras) reject_overwriting(output_path, camera.source_files);
    guard_output(output_path, {transient_format}, scene.source_files);
    OutputFile output(output_path);
    fit_to_cameras(cameras, margin, scene, options);
    const Transient transient = render(scene, options, progress_bar());
    save_transient(transient, output);
    std::ranges::for_each(shortfalls(transient.report, options), notify);
}

void simulate_command(CommandLine& line) {
    std::vector<path> transients;
    path output_path;
    SimulationOptions options;
    line.required("TRANSIENTS", &transients, "Transient files, folders of them, or folders of views");
    line.output(output_path, "The dataset to write");
    SamplerOptions choice(line);
    line.optional("--samples", &options.samples_per_transient, "Samples of each transient", {1, 1e7});
    line.optional("--fields", &options.fields, "What to write; \"echolux info fields\" lists the choices");
    line.optional("--epoch", &options.epoch, "Each epoch has other noise and augmentation");
    line.seed(options.seed);
    line.parse();

    const Sampler sampler = choice.load();
    // Only a foreground, or a label that looks at the next view, comes back to a transient.
    const TransientSet set(transients, size_t{256} << 20);
    for (const path& source : set.files()) reject_overwriting(output_path, files_of(source));
    guard_output(output_path, {dataset_format}, choice.files(sampler));
    OutputFile output(output_path);
    simulate(set, sampler, options, output, progress_bar());
}

void decode_command(CommandLine& line) {
    path input, output_path;
    std::string camera_name;
    line.required("RAW", &input, "A dataset, a folder of views, or raw frames as HDF5, .npy or one of FLAT's files");
    line.output(output_path, "The dataset of decoded depth to write");
    line.optional("--camera", &camera_name, "A preset's name or a camera file; light fields need none");
    line.parse();

    std::optional<Camera> camera;
    if (!camera_name.empty()) camera = Camera::load(camera_name);
    if (camera) reject_overwriting(output_path, camera->source_files);
    guard_output(output_path, {dataset_format}, files_of(input));
    OutputFile output(output_path);
    if (holds_light_fields(input)) return decode_light_fields(input, camera, output, progress_bar());
    if (!camera && format_of(input) == transient_format)
        reject("{}: is a transient; make samples of it with simulate", input.string());
    if (!camera) reject("--camera is required for time-of-flight frames");
    decode_file(input, std::move(*camera), output, progress_bar());
}

void export_command(CommandLine& line) {
    ExportRequest request{.progress = progress_bar(), .warn = notify};
    std::string format;
    line.required("FILE", &request.input, "A transient or a dataset");
    line.output(request.output, "The file or folder to write");
    line.optional("--format", &format,
                  "histogram (.h5) or exr for a transient; flat, ply or depth-png for a dataset; hci, pfm or ddff for "
                  "one of light fields");
    line.optional("--bin-width-m", &request.bin_width_m, "The path that one bin of a histogram spans", {1e-6, 1e6});
    line.optional("--bins", &request.bins, "How many; by default enough for all the light",
                  {1, DenseHistogram::max_bins});
    line.optional("--stack-white", &request.stack_white, "The value of white in DDFF's focal stacks", {1e-6, 1e9});
    line.optional("--sample", &request.sample, "Only this sample of a dataset");
    line.parse();
    if (is_directory(request.input) || format_of(request.input) != transient_format) {
        line.reject_given({"--bin-width-m", "--bins"}, "is for a transient");
    } else {
        line.reject_given({"--sample", "--stack-white"}, "is for a dataset");
    }
    guard_output(request.output, {histogram_format, other_hdf5, ".png", ".ply"}, {&request.input, 1});
    export_file(request, format);
}

void preview_command(CommandLine& line) {
    path input, output_path;
    uint64_t sample = 0;
    std::vector<double> coordinates;
    line.required("FILE", &input, "A transient, a dataset or a folder of views");
    line.output(output_path, "The PNG file to write");
    line.optional("--sample", &sample, "Which sample of a dataset to show");
    line.optional("--pixel", &coordinates, "X,Y of a transient's pixel whose impulse response to plot; repeatable",
                  {0, max_image_side_px});
    line.parse();
    if (coordinates.size() % 2 != 0) reject("--pixel: expected a column and a row, as in 120,80");
    std::vector<Vec2> pixels;
    for (size_t i = 0; i < coordinates.size(); i += 2) pixels.emplace_back(coordinates[i], coordinates[i + 1]);

    guard_picture(output_path, files_of(input));
    OutputFile output(output_path);
    if (is_directory(input) || format_of(input) == transient_format) {
        line.reject_given({"--sample"}, "is for a dataset");
        return preview_transient(input, pixels).save(output);
    }
    line.reject_given({"--pixel"}, "is for a transient");
    preview_dataset(input, sample).save(output);
}

std::string describe_presets() {
    std::string text;
    for (const std::string_view kind : {"cameras", "augmentations", "recipes", "scenes"})
        text += fmt::format("{}: {}\n", kind, fmt::join(preset_names(kind), ", "));
    return text;
}

void info_command(CommandLine& line) {
    std::string name;
    line.required("FILE", &name,
                  "Any of Echolux's files, a preset's name, \"presets\", or \"fields\" for what a sample can hold");
    line.parse();
    fmt::print("{}", name == "fields"    ? describe_fields()
                     : name == "presets" ? describe_presets()
                                         : describe_file(name));
}

}  // namespace

std::vector<Command> data_commands() {
    return {
        {"render", "Render a scene's impulse response, once for all cameras", render_command},
        {"simulate", "Make a dataset of raw frames and labels from transients", simulate_command},
        {"decode", "Turn raw frames into depth with a camera's classical decoder", decode_command},
        {"preview", "Draw a transient or a sample as a labelled picture", preview_command},
        {"export", "Write a transient or a dataset in another tool's format", export_command},
        {"info", "Describe a file or a preset, or list the presets or the fields", info_command},
    };
}

}  // namespace echolux
