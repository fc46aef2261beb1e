#include "datasets/preview.h"

#include <set>

#include "core/constants.h"
#include "core/error.h"
#include "core/phasors.h"
#include "datasets/dataset_reader.h"
#include "datasets/dense_histogram.h"
#include "datasets/figures/light_field_panels.h"
#include "datasets/image_of.h"
#include "datasets/labels/masks.h"
#include "datasets/views/light_field_source.h"

namespace echolux {
namespace {

constexpr int most_channels_shown = 12, slice_count = 8, most_pixels = 9;
constexpr size_t most_slices_shown = 6;
constexpr double response_bin_m = 0.05, most_response_bins = 2000;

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

/// A SPAD's channels are time bins. Of many zones it takes the corners, the middles of the sides and the centre.
void add_histogram_panels(const Image<float>& counts, const std::string& field, Figure& figure) {
    const auto places = [](int count) { return std::set{0, count / 2, count - 1}; };
    for (const int y : places(counts.height())) {
        for (const int x : places(counts.width())) {
            Series series;
            for (int bin = 0; bin < counts.planes(); ++bin) {
                series.x.push_back(bin);
                series.y.push_back(counts.at(x, y, bin));
            }
            figure.panels.emplace_back(
                PlotPanel{fmt::format("{} of zone ({}, {})", field, x, y), {"bin"}, {"counts"}, {series}});
        }
    }
    figure.columns = 3;
}

void add_raw_panels(const DatasetReader& dataset, const std::string& field, size_t sample, Figure& figure) {
    const Image<float> raw = dataset.image(field, sample);
    const std::string unit = dataset.file().text(field, "unit");
    if (unit == "counts") return add_histogram_panels(raw, field, figure);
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
    figure.panels.emplace_back(MapPanel{fmt::format("amplitude ({})", unit),
                                        amplitude(raw.values(), raw.width(), raw.height()), ColourMap::grey});
}

/// A quantity's true and decoded fields, and their difference.
struct Comparison {
    const char *truth, *decoded, *name, *unit, *error_unit;
    float error_scale;
    bool zero_is_missing;
};
constexpr Comparison depth{"z_m", "decoded_z_m", "z", "m", "mm", 1000, true};
constexpr Comparison disparity{"disparity_px", "decoded_disparity_px", "disparity", "px", "px", 1, false};

void add_comparison(const DatasetReader& dataset, size_t sample, const Comparison& of, Figure& figure) {
    std::vector<Image<float>> maps;
    std::optional<Limits> limits;
    for (const auto& [field, kind] : {std::pair(of.truth, "true"), std::pair(of.decoded, "decoded")}) {
        if (!dataset.has(field)) continue;
        Image<float> values = dataset.image(field, sample);
        if (of.zero_is_missing) values = missing_where_zero(values);
        if (field == of.truth && dataset.has("valid")) {
            const Image<float> valid = dataset.image("valid", sample);
            if (valid.pixel_count() != values.pixel_count() || std::ranges::max(valid.values()) == 0) continue;
            values = image_of(values, [&](size_t pixel) { return valid[pixel] > 0 ? values[pixel] : NAN; });
        }
        maps.push_back(std::move(values));
        if (!limits) limits = robust_limits(maps[0].values(), 0.002);
        figure.panels.emplace_back(
            MapPanel{fmt::format("{} {} ({})", kind, of.name, of.unit), maps.back(), ColourMap::sequential, limits});
    }
    if (maps.size() < 2 || maps[0].pixel_count() != maps[1].pixel_count()) return;
    const Image<float> error =
        image_of(maps[0], [&](size_t pixel) { return of.error_scale * (maps[1][pixel] - maps[0][pixel]); });
    // A mirror or a window is wrong by metres, and would leave no colour for the errors everywhere else.
    const double reach = 1.5 * even_about_zero(robust_limits(error.values(), 0.1)).high;
    figure.panels.emplace_back(MapPanel{fmt::format("decoded less true ({})", of.error_unit), error,
                                        ColourMap::diverging, Limits{-reach, reach}});
}

/// A field whose last axes are H,W,3, with that many axes in all.
Array read_colours(const DatasetReader& dataset, const std::string& field, size_t sample, size_t axes) {
    Array colours = dataset.read(field, sample);
    const Shape& shape = colours.shape();
    if (colours.scalar() != Scalar::f32 || shape.size() != axes || shape.back() != 3 || element_count(shape) == 0)
        dataset.file().fail(field + " has the wrong shape or type");
    return colours;
}

void add_colour_panels(const DatasetReader& dataset, size_t sample, Figure& figure) {
    const auto add = [&](std::vector<Panel> panels) { std::ranges::move(panels, std::back_inserter(figure.panels)); };
    if (const char* field = dataset.has("views") ? "views" : "views_clean"; dataset.has(field)) {
        const Array views = read_colours(dataset, field, sample, 5);
        const auto size = [&](int axis) { return static_cast<int>(views.shape()[axis]); };
        add(view_panels(field, {{size(0), size(1)}, size(3), size(2), views.values<float>().data()}));
    }
    if (dataset.has("lenslet_raw"))
        add(lenslet_panels(dataset.image("lenslet_raw", sample), dataset.file().text("lenslet_raw", "unit")));
    if (dataset.has("focal_stack")) {
        const Array stack = read_colours(dataset, "focal_stack", sample, 4);
        const size_t slices = stack.shape()[0], size = stack.values<float>().size() / slices;
        const size_t shown = std::min(slices, most_slices_shown);
        for (size_t panel = 0; panel < shown; ++panel) {
            const size_t slice = panel * (slices - 1) / std::max<size_t>(shown - 1, 1);
            add({PicturePanel{fmt::format("focal stack, slice {} of {}", slice, slices),
                              shown_picture(stack.values<float>().subspan(slice * size, size), stack.shape()[2])}});
        }
    }
    if (dataset.has("rgb")) {
        const Array rgb = read_colours(dataset, "rgb", sample, 3);
        add({PicturePanel{"rgb", shown_picture(rgb.values<float>(), rgb.shape()[1])}});
    }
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

void add_light_panels(const Light& light, std::span<const Vec2> pixels, Figure& figure) {
    const LayerPhasors layers = reduce_to_phasors(light, std::array{0.0});
    const Image<float> total =
        image_of(layers[0], [&](size_t pixel) { return layers[0][pixel] + layers[1][pixel] + layers[2][pixel]; });
    const Image<float> indirect_share =
        image_of(total, [&](size_t pixel) { return 1 - layers[direct_layer][pixel] / total[pixel]; });
    figure.panels.emplace_back(
        MapPanel{"all light (1/m²)", total, ColourMap::grey, Limits{0, robust_limits(total.values()).high}});
    figure.panels.emplace_back(MapPanel{"share of indirect light", indirect_share, ColourMap::sequential, Limits{}});
    add_slice_panels(light, figure);
    for (size_t index = 0; index < pixels.size(); ++index)
        figure.panels.emplace_back(response_panel(light, pixels, index));
}

}  // namespace

Figure preview_dataset(const std::filesystem::path& path, size_t sample) {
    const DatasetReader dataset(path);
    if (dataset.has("lens")) dataset.read("lens", sample);  // says so if there is no such sample
    // Pictures that were decoded from a folder have no lens.
    const Lens lens = dataset.has("lens") ? dataset.lens(sample) : Lens{1, 1};
    Figure figure =
        sheet_for(fmt::format("{}, sample {} of {}", path.filename().string(), sample, dataset.size()), lens);
    const auto raw =
        std::ranges::find_if(dataset.fields(), [](const std::string& name) { return name.starts_with("raw"); });
    if (raw != dataset.fields().end()) add_raw_panels(dataset, *raw, sample, figure);
    add_colour_panels(dataset, sample, figure);
    const bool has_disparity = dataset.has(disparity.truth) || dataset.has(disparity.decoded);
    add_comparison(dataset, sample, has_disparity ? disparity : depth, figure);
    if (dataset.has("range_m") && !dataset.has(depth.truth) && !dataset.has(depth.decoded))
        figure.panels.emplace_back(MapPanel{"true range (m)", missing_where_zero(dataset.image("range_m", sample))});
    if (figure.panels.empty())
        reject("{}: holds no raw channels, colour or depth, so there is nothing to show", path.string());
    if (figure.panels.size() == 13) figure.columns = 5;
    return figure;
}

Figure preview_transient(const std::filesystem::path& path, std::vector<Vec2> pixels) {
    const Transient transient = load_source(path);
    const Lens& lens = transient.lens;
    if (pixels.empty()) {
        for (const int quarters : {1, 2, 3}) pixels.emplace_back(lens.width * quarters / 4, lens.height * quarters / 4);
    }
    if (pixels.size() > most_pixels) reject("at most {} pixels can be plotted", most_pixels);
    for (const auto [x, y] : pixels) {
        if (x < 0 || y < 0 || x >= lens.width || y >= lens.height)
            reject("pixel ({}, {}) is outside the image of {}x{}", x, y, lens.width, lens.height);
    }

    Figure figure = sheet_for(path.filename().string(), lens);
    figure.panels = {
        MapPanel{"true range (m)", missing_where_zero(transient.labels.range_m), ColourMap::sequential, {}, pixels},
        MapPanel{"albedo", transient.labels.albedo, ColourMap::grey, Limits{}}};
    if (transient.report.has_impulse_response) {
        add_light_panels(transient.light, pixels, figure);
    } else {
        std::get<MapPanel>(figure.panels[0]).marks_px.clear();
    }
    if (!transient.rgb.empty())
        figure.panels.emplace_back(
            PicturePanel{"rgb", shown_picture({&transient.rgb[0].x, 3 * lens.pixel_count()}, lens.width)});
    for (const LightField& field : transient.light_fields)
        std::ranges::move(view_panels("views", field.views), std::back_inserter(figure.panels));
    return figure;
}

}  // namespace echolux
