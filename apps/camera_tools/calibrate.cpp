#include "apps/camera_tools/commands.h"
#include "apps/camera_tools/reports.h"
#include "camera_models/calibration/lenslet_calibration.h"
#include "core/error.h"
#include "datasets/dataset_reader.h"
#include "datasets/figures/figure.h"
#include "datasets/folders.h"

namespace echolux {
namespace {

struct WallOptions {
    std::optional<double> z_m, albedo;
};

/// One of our own datasets records its lens and emitter, and may hold the true depths.
WallFacts gather_wall_facts(const Camera& camera, const std::filesystem::path& path, const Frames& frames,
                            WallOptions wall) {
    WallFacts facts{.emitter = camera.emitter.value_or(Emitter{}), .albedo = wall.albedo};
    if (frames.format == dataset_format) {
        const DatasetReader dataset(path);
        facts.lens = dataset.lens(0);
        facts.emitter = dataset.emitter(0);
        if (dataset.has("z_m")) facts.z_m = dataset.image("z_m", 0);
    } else if (camera.lens) {
        facts.lens = *camera.lens;
    } else {
        reject("{}: a flat field needs a base camera with a lens", path.string());
    }
    if (wall.z_m) {
        facts.z_m = Image<float>(facts.lens.width, facts.lens.height);
        std::ranges::fill(facts.z_m.values(), *wall.z_m);
    }
    return facts;
}

Calibration calibrate_pixels(const Camera& camera, const std::filesystem::path& path, WallOptions wall) {
    if (std::optional<Calibration> from_map = calibrate_phase_map(camera, path)) return std::move(*from_map);
    const Frames frames = open_raw_frames(path, camera);
    return calibrate_flat_field(camera, path.string(), frames, gather_wall_facts(camera, path, frames, wall));
}

PlotPanel draw(const Calibration::Plot& plot) {
    PlotPanel panel{plot.title, {plot.x_label}, {plot.y_label}};
    for (size_t index = 0; index < plot.fits.size(); ++index) {
        const auto& [label, measured, fitted] = plot.fits[index];
        panel.series.push_back({"", measured.x, measured.y, true, index});
        panel.series.push_back({label, fitted.x, fitted.y, false, index});
    }
    return panel;
}

void draw_maps(const Camera& camera, Figure& figure) {
    if (!camera.vignetting_map.empty()) figure.panels.emplace_back(MapPanel{"Vignetting", camera.vignetting_map});
    Image<float> delay_mm = camera.delay_map_m;
    for (float& value : delay_mm.values()) value *= 500;
    if (!delay_mm.empty())
        figure.panels.emplace_back(MapPanel{"Delay (mm of range)", std::move(delay_mm), ColourMap::diverging});
}

/// Each folder is replaced by the images in it.
std::vector<std::filesystem::path> list_images(const std::vector<std::filesystem::path>& files_or_folders) {
    std::vector<std::filesystem::path> files;
    for (const std::filesystem::path& path : files_or_folders) {
        const auto found = is_directory(path) ? files_in(path, sensor_image_extensions) : std::vector{path};
        if (found.empty()) reject("{}: holds no PNG, JPEG, .raw, .npy or HDF5 file", path.string());
        files.insert(files.end(), found.begin(), found.end());
    }
    return files;
}

void draw_white(const WhiteCalibration& white, Figure& figure) {
    for (const auto& [title, detail] :
         {std::pair{"Fitted centres: middle", white.middle}, {"Fitted centres: top left", white.corner}})
        figure.panels.emplace_back(
            MapPanel{title, detail.white, ColourMap::sequential, Limits{0, 1}, detail.centres_px});
    figure.panels.emplace_back(
        MapPanel{"Fitted micro-image of each zone", white.zones, ColourMap::sequential, Limits{0, 1}});
}

}  // namespace

void calibrate_command(CommandLine& line) {
    std::string base;
    std::filesystem::path sweep, photon_transfer, flat_field, output_path, plot_path;
    std::vector<std::filesystem::path> whites, repeats;
    WallOptions wall;
    line.required("--base", &base, "The camera to start from: a preset or a YAML file");
    line.optional("--sweep", &sweep, "Table of delay_s or distance_m, then a column for each channel");
    line.optional("--photon-transfer", &photon_transfer,
                  "Table of mean_dn and var_dn2, or FLAT's table of noise samples");
    line.optional("--flat-field", &flat_field, "Raw frames of a flat wall, or a phase map in TI's format");
    line.optional("--wall-z-m", &wall.z_m, "The wall's distance, when it is square to the optical axis", {1e-3, 1e4});
    line.optional("--wall-albedo", &wall.albedo, "The wall's albedo, which fixes the emitter's power and the contrast",
                  {1e-3, 1});
    line.optional("--white", &whites, "A lenslet camera's images of an even white field: a file or a folder");
    line.optional("--repeats", &repeats, "Its raw frames of one still scene: a file or a folder");
    line.output(output_path, "The camera file to write");
    line.optional("--plot", &plot_path, "The picture of the fits; by default the output's name with .png");
    line.parse();
    const bool is_time_of_flight = !sweep.empty() || !photon_transfer.empty() || !flat_field.empty();
    if (!is_time_of_flight && whites.empty() && repeats.empty())
        reject("give at least one of --sweep, --photon-transfer, --flat-field, --white and --repeats");
    if (flat_field.empty() && (wall.z_m || wall.albedo))
        reject("--wall-z-m and --wall-albedo describe a --flat-field, but none is given");

    Camera camera = Camera::load(base);
    if (is_time_of_flight) camera.require_time_of_flight("each of --sweep, --photon-transfer and --flat-field");
    whites = list_images(whites);
    repeats = list_images(repeats);
    std::vector<std::filesystem::path> inputs{sweep, photon_transfer, flat_field};
    for (const auto& files : {camera.source_files, whites, repeats})
        inputs.insert(inputs.end(), files.begin(), files.end());
    OutputWithPlot output(output_path, ".yaml", plot_path, inputs);
    Figure figure{"Calibration of " + output_path.filename().string()};
    std::string report;
    const auto take = [&](Calibration calibration) {
        camera = std::move(calibration.camera);
        for (const std::string& sentence : calibration.report) report += sentence + "\n";
        for (const Calibration::Plot& plot : calibration.plots) figure.panels.emplace_back(draw(plot));
    };
    // The flat field comes last, because it is measured against the camera as it is known by then.
    if (!photon_transfer.empty()) take(calibrate_noise(camera, NumberTable::load(photon_transfer)));
    if (!sweep.empty()) take(calibrate_sweep(camera, NumberTable::load(sweep)));
    if (!flat_field.empty()) take(calibrate_pixels(camera, flat_field, wall));
    draw_maps(camera, figure);
    const std::string arrays[] = {"white", "lenslet_raw", "raw"};
    if (!whites.empty()) {
        const WhiteCalibration white = calibrate_white(camera, open_sensor_images(whites, camera, arrays));
        take(white.calibration);
        draw_white(white, figure);
    }
    if (!repeats.empty())
        take(calibrate_repeats(camera, open_sensor_images(repeats, camera, std::span(arrays).subspan(1))));

    figure.columns = std::min<int>(3, figure.panels.size());
    figure.save(output.plot);
    output.result.write(
        camera
            .changed("description: Fitted to measurements where the provenance says so; the rest is the base camera's.")
            .yaml);
    fmt::print("{}Wrote {} and {}.\n", report, output_path.string(), output.plot_path.string());
}

}  // namespace echolux
