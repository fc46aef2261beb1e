#include "datasets/preview.h"

#include "core/constants.h"
#include "core/error.h"
#include "core/phasors.h"
#include "core/transient_file.h"
#include "datasets/dataset_reader.h"
#include "datasets/dense_histogram.h"

namespace echolux {
namespace {

constexpr int most_channels_shown = 12, slice_count = 8, most_pixels = 9;
constexpr double response_bin_m = 0.05, most_response_bins = 2000;

/// An image of `value(pixel)`, as large as `like`.
template <typename Value>
Image<float> image_of(const Image<float>& like, Value value) {
    auto image = Image<float>::unset(like.width(), like.height());
    for (size_t pixel = 0; pixel < image.pixel_count(); ++pixel) image[pixel] = value(pixel);
    return image;
}

Image<float> plane_of(const Image<float>& image, int plane) {
    return image_of(image, [&](size_t pixel) { return image.plane(plane)[pixel]; });
}

Image<float> missing_where_zero(const Image<float>& image) {
    return image_of(image, [&](size_t pixel) { return image[pixel] == 0 ? NAN : image[pixel]; });
}

Figure sheet_for(std::string title, const Lens& lens) {
    Figure figure{.title = std::move(title), .columns = 4};
    figure.panel_height = 34 + std::clamp((figure.panel_width - 82) * lens.height / lens.width, 180, 500);
    return figure;
}

/// For even phase steps this is the modulation's amplitude, as a root mean square over the frequencies.
Image<float> amplitude_of(const Image<float>& raw) {
    return image_of(raw, [&](size_t pixel) {
        double sum = 0, squares = 0;
        for (int channel = 0; channel < raw.planes(); ++channel) {
            sum += raw.plane(channel)[pixel];
            squares += square<double>(raw.plane(channel)[pixel]);
        }
        return std::sqrt(2 * std::max(0.0, squares / raw.planes() - square(sum / raw.planes())));
    });
}

void add_raw_panels(const DatasetReader& dataset, const std::string& field, size_t sample, Figure& figure) {
    const Image<float> raw = dataset.image(field, sample);
    const std::string unit = dataset.file().text(field, "unit");
    std::vector<float> frequency_hz(raw.planes()), phase_rad(raw.planes());
    dataset.file().read<float>("channels/frequency_hz", frequency_hz);
    dataset.file().read<float>("channels/phase_rad", phase_rad);

    Limits limits = robust_limits(raw.values(), 0.02);
    const bool is_signed = limits.low < -0.2 * limits.high;
    if (is_signed) limits = even_about_zero(limits);
    const int shown = std::min(raw.planes(), most_channels_shown);
    for (int panel = 0; panel < shown; ++panel) {
        const int k = panel * raw.planes() / shown;
        figure.panels.emplace_back(MapPanel{fmt::format("{} {}: {:.4g} MHz, {:.0f}° ({})", field, k,
                                                        frequency_hz[k] / 1e6, degrees(phase_rad[k]), unit),
                                            plane_of(raw, k), is_signed ? ColourMap::diverging : ColourMap::grey,
                                            limits});
    }
    figure.panels.emplace_back(MapPanel{fmt::format("amplitude ({})", unit), amplitude_of(raw), ColourMap::grey});
}

void add_depth_panels(const DatasetReader& dataset, size_t sample, Figure& figure) {
    std::vector<Image<float>> depths;
    std::optional<Limits> limits;
    for (const auto& [field, title] : {std::pair("z_m", "true z (m)"), std::pair("decoded_z_m", "decoded z (m)")}) {
        if (!dataset.has(field)) continue;
        depths.push_back(missing_where_zero(dataset.image(field, sample)));
        if (!limits) limits = robust_limits(depths[0].values(), 0.002);
        figure.panels.emplace_back(MapPanel{title, depths.back(), ColourMap::sequential, limits});
    }
    if (depths.empty() && dataset.has("range_m")) {
        figure.panels.emplace_back(MapPanel{"true range (m)", missing_where_zero(dataset.image("range_m", sample))});
    }
    if (depths.size() < 2 || depths[0].pixel_count() != depths[1].pixel_count()) return;
    const Image<float> error_mm =
        image_of(depths[0], [&](size_t pixel) { return 1000 * (depths[1][pixel] - depths[0][pixel]); });
    figure.panels.emplace_back(MapPanel{"decoded less true (mm)", error_mm, ColourMap::diverging,
                                        even_about_zero(robust_limits(error_mm.values(), 0.03))});
}

void add_slice_panels(const Light& light, Figure& figure) {
    const Binning binning = flight_binning(light, slice_count);
    const Image<float> slices = time_slices(light, binning, slice_count);
    for (int slice = 0; slice < slice_count; ++slice) {
        const double start_m = binning.start_m + slice * binning.width_m;
        figure.panels.emplace_back(MapPanel{
            fmt::format("path {:.1f} to {:.1f} m (1/m²)", start_m, start_m + binning.width_m), plane_of(slices, slice),
            ColourMap::grey, Limits{0, robust_limits(slices.plane(slice), 0.005).high}});
    }
}

PlotPanel response_panel(const Light& light, std::span<const Vec2> pixels, size_t index) {
    const Binning flight = flight_binning(light, 1);
    const double end_m = 1.5 * (flight.start_m + flight.width_m),
                 bin_m = std::max(response_bin_m, end_m / most_response_bins);
    const int x = static_cast<int>(pixels[index].x), y = static_cast<int>(pixels[index].y);
    const Image<float> layers =
        layered_response(light, y * light.width + x, {bin_m}, static_cast<int>(end_m / bin_m) + 1);
    Series series{.colour = index};
    for (int bin = 0; bin < layers.width(); ++bin) {
        series.x.push_back((bin + 0.5) * bin_m);
        series.y.push_back(layers.at(bin, direct_layer) + layers.at(bin, two_bounce_layer) +
                           layers.at(bin, later_layer));
    }
    const double peak = std::max(std::ranges::max(series.y), 1e-12), floor = 1e-5 * peak;
    for (double& value : series.y) value = std::max(value, floor / 2);
    return {fmt::format("pixel ({}, {})", x, y),
            {"path (m)"},
            {fmt::format("1/m² in {:.2g} m of path", bin_m), true, Limits{floor, 2 * peak}},
            {series}};
}

}  // namespace

Figure preview_dataset(const std::filesystem::path& path, size_t sample) {
    const DatasetReader dataset(path);
    dataset.read("lens", sample);  // says so if there is no such sample
    Figure figure = sheet_for(fmt::format("{}, sample {} of {}", path.filename().string(), sample, dataset.size()),
                              dataset.lens(sample));
    const auto raw =
        std::ranges::find_if(dataset.fields(), [](const std::string& name) { return name.starts_with("raw"); });
    if (raw != dataset.fields().end()) add_raw_panels(dataset, *raw, sample, figure);
    add_depth_panels(dataset, sample, figure);
    if (figure.panels.empty())
        reject("{}: holds neither raw channels nor depth, so there is nothing to show", path.string());
    if (figure.panels.size() == 13) figure.columns = 5;
    return figure;
}

Figure preview_transient(const std::filesystem::path& path, std::vector<Vec2> pixels) {
    const Transient transient = load_transient(path);
    const Lens& lens = transient.lens;
    if (pixels.empty()) {
        for (const int quarters : {1, 2, 3}) pixels.emplace_back(lens.width * quarters / 4, lens.height * quarters / 4);
    }
    if (pixels.size() > most_pixels) reject("at most {} pixels can be plotted", most_pixels);
    for (const auto [x, y] : pixels) {
        if (x < 0 || y < 0 || x >= lens.width || y >= lens.height)
            reject("pixel ({}, {}) is outside the image of {}x{}", x, y, lens.width, lens.height);
    }

    const LayerPhasors layers = reduce_to_phasors(transient.light, std::array{0.0});
    const Image<float> total =
        image_of(layers[0], [&](size_t pixel) { return layers[0][pixel] + layers[1][pixel] + layers[2][pixel]; });
    const Image<float> indirect_share =
        image_of(total, [&](size_t pixel) { return 1 - layers[direct_layer][pixel] / total[pixel]; });
    Figure figure = sheet_for(path.filename().string(), lens);
    figure.panels = {
        MapPanel{"true range (m)", missing_where_zero(transient.labels.range_m), ColourMap::sequential, {}, pixels},
        MapPanel{"albedo", transient.labels.albedo, ColourMap::grey, Limits{}},
        MapPanel{"all light (1/m²)", total, ColourMap::grey, Limits{0, robust_limits(total.values()).high}},
        MapPanel{"share of indirect light", indirect_share, ColourMap::sequential, Limits{}}};
    add_slice_panels(transient.light, figure);
    for (size_t index = 0; index < pixels.size(); ++index)
        figure.panels.emplace_back(response_panel(transient.light, pixels, index));
    return figure;
}

}  // namespace echolux
