#include "datasets/exchange/import_transient.h"

#include <optional>
#include <utility>

#include "core/constants.h"
#include "core/error.h"
#include "core/parallel.h"
#include "core/random.h"
#include "datasets/exchange/bytes.h"
#include "scenes/shapes.h"

namespace echolux {
namespace {

Image<Vec3> points_at(const Lens& lens, const Image<float>& range_m) {
    Image<Vec3> points(lens.width, lens.height);
    parallel_for(lens.height, [&](size_t y) {
        for (int x = 0; x < lens.width; ++x) points.at(x, y) = lens.ray(x, y).as<float>() * range_m.at(x, y);
    });
    return points;
}

/// From the nearer neighbour along each image axis, so that a step in depth bends no normal.
Image<Vec3> estimate_normals(const Lens& lens, const Image<Vec3>& points) {
    Image<Vec3> normals(lens.width, lens.height);
    const auto slope = [&](int x, int y, int step_x, int step_y) {
        Vec3 nearest{HUGE_VALF, 0, 0};
        for (const int side : {-1, 1}) {
            const int other_x = x + side * step_x, other_y = y + side * step_y;
            if (other_x < 0 || other_y < 0 || other_x >= lens.width || other_y >= lens.height ||
                points.at(other_x, other_y) == Vec3{})
                continue;
            const Vec3 step = (points.at(other_x, other_y) - points.at(x, y)) * side;
            if (length_squared(step) < length_squared(nearest)) nearest = step;
        }
        return nearest;
    };
    parallel_for(lens.height, [&](size_t y) {
        for (int x = 0; x < lens.width; ++x) {
            if (points.at(x, y) == Vec3{}) continue;
            const Vec3 normal = normalized(cross(slope(x, y, 0, 1), slope(x, y, 1, 0)));
            normals.at(x, y) = dot(normal, points.at(x, y)) < 0 ? normal : -normalized(points.at(x, y));
        }
    });
    return normals;
}

/// A transient with its labels but no light or albedo yet.
Transient with_surfaces(const Lens& lens, Image<float> range_m) {
    if (range_m.width() != lens.width || range_m.height() != lens.height)
        reject("the range image and the lens differ in size");
    constexpr float farthest_m = 1000;
    for (float& range : range_m.values()) {
        if (!std::isfinite(range) || range < 0) range = 0;
        if (range > farthest_m)
            reject("a range of {:g} m suggests millimetres; ranges are in metres, up to {:g}", range, farthest_m);
    }
    Transient transient{.lens = lens,
                        .emitters = {Emitter{}},
                        .world_up = {0, -1, 0},
                        .labels = Labels::of_size(lens.width, lens.height),
                        .light = {lens.width, lens.height}};
    transient.scene_id = fmt::format("{:016x}", RandomKey(0).with(bytes_of(range_m.values())).bits());
    const Image<Vec3> points = points_at(lens, range_m);
    Extent extent{{}, {}};
    for (const Vec3 point : points.values()) extent.include(point.as<double>());
    transient.objects = {{.world_from_box = extent.box()}};  // all that is seen counts as one
    transient.labels.normal = estimate_normals(lens, points);
    transient.labels.range_m = std::move(range_m);
    return transient;
}

/// The direct energy that a white surface would return.
float white_energy(const Transient& transient, size_t pixel) {
    constexpr float grazing_cosine = 0.05F;
    const size_t row = pixel / transient.lens.width;
    const float cosine =
        -dot(transient.labels.normal[pixel], transient.lens.ray(pixel % transient.lens.width, row).as<float>());
    return std::max(cosine, grazing_cosine) / (pi_f * square(transient.labels.range_m[pixel]));
}

struct DirectLight {
    float path_m = 0, spread_m = 0, energy = 0;
};

/// Gives the next pixel its one return, or none if it sees nothing.
void add_pixel(Transient& transient, const DirectLight& direct, float response, std::optional<uint32_t> probe) {
    Returns& returns = transient.light.returns;
    Links& links = transient.light.links;
    const size_t pixel = returns.first.size() - 1;
    returns.start_pixel();
    if (direct.path_m > 0) {
        returns.append({direct.path_m, direct.spread_m, direct.energy, response, direct.path_m / 2,
                        transient.labels.normal[pixel]});
        if (probe) {
            links.probe.push_back(*probe);
            links.weight.push_back(Links::whole);
        }
        links.first.push_back(links.probe.size());
    }

    transient.labels.object[pixel] = transient.labels.range_m[pixel] > 0 ? 1 : 0;
}

std::vector<float> read_pixel(const ForeignHistograms& histograms, size_t pixel) {
    constexpr float max_energy = max_stored_light / 100;
    std::vector<float> energy(histograms.bins);
    histograms.read(pixel, energy);
    if (!std::ranges::all_of(energy, [](float value) { return value >= 0 && value <= max_energy; })) {
        reject("the histograms must hold finite energies that are not negative, up to {:g}", max_energy);
    }
    return energy;
}

/// Removes the direct light from a histogram: the bins around `path_m`, or else around the first strong one.
DirectLight take_direct(std::span<float> energy, const ForeignHistograms& histograms, double path_m) {
    constexpr int reach = 1;  // bins on either side
    const float peak = *std::ranges::max_element(energy);
    if (peak == 0) return {static_cast<float>(path_m)};
    const double middle =
        path_m > 0 ? std::round((path_m - histograms.first_bin_m) / histograms.bin_width_m)
                   : std::ranges::find_if(energy, [&](float value) { return value >= peak / 4; }) - energy.begin();
    double sum = 0, moment = 0, second_moment = 0;
    for (int step = -reach; step <= reach; ++step) {
        if (middle + step < 0 || middle + step >= energy.size()) continue;
        const float taken = std::exchange(energy[static_cast<size_t>(middle + step)], 0);
        sum += taken;
        moment += taken * step;
        second_moment += taken * step * step;
    }
    const double mean = sum > 0 ? moment / sum : 0,
                 variance = sum > 0 ? std::max(0.0, second_moment / sum - mean * mean) : 0;
    return {static_cast<float>(std::max(1e-6, histograms.first_bin_m + (middle + mean) * histograms.bin_width_m)),
            static_cast<float>(std::sqrt(variance) * histograms.bin_width_m), static_cast<float>(sum)};
}

/// One pixel's probe. Its bins count from the direct path, so each energy is split between the two nearest.
void append_probe(Probes& probes, std::span<const float> energy, double first_excess_bins, float response) {
    const double start = std::floor(first_excess_bins);
    const auto late = static_cast<float>(first_excess_bins - start);
    std::vector<float> irradiance(energy.size() + 1);
    for (size_t bin = 0; bin < energy.size(); ++bin) {
        irradiance[bin] += (1 - late) * energy[bin] / response;
        irradiance[bin + 1] = late * energy[bin] / response;
    }
    probes.append(irradiance, static_cast<int>(start));
    probes.append({}, 0);
}

}  // namespace

Transient transient_from_histograms(const Lens& lens, const ForeignHistograms& histograms, Image<float> range_m) {
    if (histograms.bins == 0 ||
        !(histograms.bin_width_m >= min_bin_width_m && histograms.bin_width_m <= max_bin_width_m)) {
        reject("the histograms need one or more bins, of a width from {:g} to {:g} m", min_bin_width_m,
               max_bin_width_m);
    }
    const auto require_in_reach = [&](double path_m) {
        if (!((std::abs(histograms.first_bin_m) + path_m) / histograms.bin_width_m < max_path_bins - 2))
            reject("the histograms and their ranges must lie within {} bins of the path 0", max_path_bins);
    };
    require_in_reach(histograms.bins * histograms.bin_width_m);
    if (range_m.empty()) {
        range_m = Image<float>(lens.width, lens.height);
        parallel_for(lens.pixel_count(), [&](size_t pixel) {
            std::vector<float> energy = read_pixel(histograms, pixel);
            range_m[pixel] = take_direct(energy, histograms, 0).path_m / 2;
        });
    }
    Transient transient = with_surfaces(lens, std::move(range_m));
    require_in_reach(2.0 * std::ranges::max(transient.labels.range_m.values()));
    Image<float>& albedo = transient.labels.albedo;
    const auto response = [&](size_t pixel) { return std::max(albedo[pixel], 0.01F) / pi_f; };
    std::vector<DirectLight> direct(lens.pixel_count());
    std::vector<Probes> rows(lens.height);
    parallel_for(lens.height, [&](size_t y) {
        for (size_t pixel = y * lens.width; pixel < (y + 1) * lens.width; ++pixel) {
            std::vector<float> energy = read_pixel(histograms, pixel);
            direct[pixel] = take_direct(energy, histograms, 2 * transient.labels.range_m[pixel]);
            if (transient.labels.range_m[pixel] > 0)
                albedo[pixel] = std::min(1.0F, direct[pixel].energy / white_energy(transient, pixel));
            append_probe(rows[y], energy, (histograms.first_bin_m - direct[pixel].path_m) / histograms.bin_width_m,
                         response(pixel));
        }
    });
    transient.light.probes.bin_width_m = histograms.bin_width_m;
    for (Probes& row : rows) transient.light.probes.append(std::exchange(row, {}));
    for (size_t pixel = 0; pixel < direct.size(); ++pixel) add_pixel(transient, direct[pixel], response(pixel), pixel);
    transient.report.max_path_m = histograms.first_bin_m + histograms.bins * histograms.bin_width_m;
    return transient;
}

Transient transient_from_range(const Lens& lens, Image<float> range_m, const Image<float>& albedo) {
    Transient transient = with_surfaces(lens, std::move(range_m));
    if (albedo.width() != lens.width || albedo.height() != lens.height)
        reject("the range and the albedo differ in size");
    if (!std::ranges::all_of(albedo.values(), [](float value) { return value >= 0 && value <= 1; })) {
        reject("the albedo must be from 0 to 1; divide an 8-bit image by 255");
    }
    for (size_t pixel = 0; pixel < lens.pixel_count(); ++pixel) {
        const float path_m = 2 * transient.labels.range_m[pixel];
        transient.labels.albedo[pixel] = path_m > 0 ? albedo[pixel] : 0;
        add_pixel(transient, {path_m, 0, albedo[pixel] * white_energy(transient, pixel)}, albedo[pixel] / pi_f,
                  std::nullopt);
    }
    return transient;
}

}  // namespace echolux
