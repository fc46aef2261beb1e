// What sharing light and storing it cost, and whether a render knows its own error.
#include <numeric>

#include "core/parallel.h"
#include "renderer/directions.h"
#include "tests/renderer/rendering.h"

namespace echolux::test {
namespace {

const std::vector<double> usual_hz{16e6, 80e6, 120e6};

Scene room(int width, int height, const std::string& floor = "{albedo: 0.4}") {
    return parse_scene(fmt::format(R"(
view: {{size: [{}, {}], fov_x_deg: 70, position_m: [0.4, 1.4, 2], look_at_m: [-0.6, 0.6, -2]}}
emitter: {{offset_m: [0.01, 0, 0], cone_deg: 100}}
objects:
  - {{box: {{center_m: [0, 1.2, 0], size_m: [4, 2.6, 5]}}, material: {{albedo: 0.6}}}}
  - {{quad: [[-2, 0, -2.5], [2, 0, -2.5], [2, 0, 2.5], [-2, 0, 2.5]], material: {}}}
  - {{box: {{center_m: [-1, 0.4, -1], size_m: [0.8, 0.8, 1.2]}}, material: {{albedo: 0.7}}}}
  - {{sphere: {{center_m: [0.6, 0.4, -0.8], radius_m: 0.4}}, material: {{albedo: 0.3}}}})",
                                   width, height, floor));
}

std::vector<Pixel> random_pixels(const Lens& lens, int count) {
    Random random(RandomKey(1));
    std::vector<Pixel> pixels(count);
    for (Pixel& pixel : pixels)
        pixel = {static_cast<int>(random.below(lens.width)), static_cast<int>(random.below(lens.height))};
    return pixels;
}

/// The size of each pixel's range error, sorted, for each frequency.
std::vector<std::vector<double>> errors_mm(const Transient& transient, std::span<const Pixel> pixels,
                                           std::span<const double> frequencies_hz, std::span<const Complex> exact) {
    const LayerPhasors layers = reduce_to_phasors(transient.light, frequencies_hz);
    std::vector<std::vector<double>> errors(frequencies_hz.size());
    for (size_t f = 0; f < errors.size(); ++f) {
        for (size_t p = 0; p < pixels.size(); ++p) {
            errors[f].push_back(std::abs(range_error_mm(total_phasor(layers, f, pixels[p].x, pixels[p].y),
                                                        exact[p * errors.size() + f], frequencies_hz[f])));
        }
        std::ranges::sort(errors[f]);
    }
    return errors;
}

double mean(const std::vector<double>& values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / values.size();
}

void expect_storage_within_limits(const Scene& scene) {
    const std::vector<double> frequencies_hz{16e6,  80e6,   120e6,
                                             360e6, 1063e6, Probes{scene.limits.bin_width_m}.bandwidth_hz()};
    const std::vector<Pixel> pixels = random_pixels(scene.view.lens, 1000);
    const auto errors = errors_mm(render(scene, {.seed = 3, .paths_per_pixel = 64, .unbiased = true}), pixels,
                                  frequencies_hz, trace_exact_phasors(scene, pixels, frequencies_hz, 64, 3));
    for (size_t f = 0; f < frequencies_hz.size(); ++f) {
        fmt::print("storage error at {:.0f} MHz: {:.2f} mm at the 99th percentile\n", frequencies_hz[f] / 1e6,
                   errors[f][990]);
        EXPECT_LT(errors[f][990], frequencies_hz[f] <= 360e6 ? 1 : 3);
    }
}

TEST(Accuracy, StorageKeepsTheExactLengthsOfARoom) { expect_storage_within_limits(room(128, 106)); }

TEST(Accuracy, StorageKeepsTheExactLengthsOfTheStaircase) {
    if (data_folder().empty()) GTEST_SKIP() << "ECHOLUX_DATA is unset";
    Scene scene = load_scene(data_folder() / "staircase/diffuse.yaml");
    scene.view.lens = Lens::from_fov(256, 212, 70);
    expect_storage_within_limits(scene);
}

TEST(Accuracy, ARenderReachesTheNoiseAskedForAndKnowsIt) {
    for (const char* floor : {"{albedo: 0.4}", "{type: plastic, albedo: 0.3, roughness: 0.15}"}) {
        const Scene scene = room(96, 80, floor);
        const std::vector<Pixel> pixels = random_pixels(scene.view.lens, 250);
        const std::vector<Complex> exact = trace_exact_phasors(scene, pixels, usual_hz, 16384, 1);
        for (const RenderOptions& options :
             {RenderOptions{.noise_mm = 10}, RenderOptions{.noise_mm = 40, .unbiased = true}}) {
            const Transient transient = render(scene, options);
            const auto errors = errors_mm(transient, pixels, usual_hz, exact);
            for (int f = 0; f < 3; ++f) {
                SCOPED_TRACE(fmt::format("{}, {} mm, {} Hz", floor, options.noise_mm, usual_hz[f]));
                EXPECT_LT(mean(errors[f]), options.noise_mm * (std::array{1.0, 0.375, 0.25}[f]));
                EXPECT_LT(std::abs(std::log(mean(errors[f]) / transient.report.noise_mm[f])), std::log(1.5));
            }
        }
    }
}

/// Two walls, 4 m tall and 2 m wide, that meet at a right angle 2.5 m in front of the lens.
struct Corner {
    static constexpr double albedo = 0.6, crease_z_m = 2.5;

    static Vec3d normal(double side) { return normalized(Vec3d{-side, 0, -1}); }
    /// The other wall's light at a point, by the midpoint rule over the cosine-weighted hemisphere.
    static std::array<Complex, 3> two_bounce(Vec3d point) {
        constexpr int steps = 96;
        const double side = point.x < 0 ? -1 : 1, clearance_m = dot(point - Vec3d{0, 0, crease_z_m}, normal(-side));
        std::array<Complex, 3> sums;
        for (int i = 0; i < steps; ++i) {
            for (int j = 0; j < steps; ++j) {
                const Vec3d local =
                    cosine_direction(Spin::from((i + 0.5F) / (2 * steps) - 0.25F, (j + 0.5F) / steps)).as<double>();
                const double distance_m = clearance_m / local.x;
                const Vec3d hit =
                    point + (normal(-side) * -local.x + Vec3d{0, local.y, 0} + normal(side) * local.z) * distance_m;
                if (std::abs(hit.y) > 2 || std::abs(hit.x) > std::sqrt(2.0)) continue;
                const double energy = square(albedo) / pi * -dot(normalized(hit), normal(-side)) / length_squared(hit) /
                                      (2 * square(steps));
                for (int f = 0; f < 3; ++f)
                    sums[f] += delayed(energy, length(hit) + distance_m + length(point), usual_hz[f]);
            }
        }
        return sums;
    }
};

Scene corner_scene() {
    return parse_scene(view_along_z(512, 424, 70) + fmt::format(R"(
objects:
  - {{quad: [[0, -2, 2.5], [0, 2, 2.5], [-{0}, 2, {1}], [-{0}, -2, {1}]], material: {{albedo: 0.6}}}}
  - {{quad: [[0, -2, 2.5], [0, 2, 2.5], [{0}, 2, {1}], [{0}, -2, {1}]], material: {{albedo: 0.6}}}})",
                                                                std::sqrt(2.0), 2.5 - std::sqrt(2.0)));
}

/// Checks a default render's mean range error in bands of one column on either side of the crease. Columns are 1 cm
/// apart there. `truth(pixels, rendered layers)` gives the true phasors in the bottom right quarter; the others mirror
/// it.
template <typename Truth>
void expect_no_band_biased(const Scene& scene, const std::vector<int>& columns, Truth truth) {
    const LayerPhasors layers = reduce_to_phasors(render(scene).light, usual_hz);
    std::vector<Pixel> pixels;
    for (const int column : columns) {
        for (int y = 216; y < 424; y += 8) pixels.push_back({256 + column, y});
    }
    const std::vector<Complex> expected = truth(pixels, layers);
    const size_t rows = pixels.size() / columns.size();
    for (size_t band = 0; band < columns.size(); ++band) {
        std::array<Mean, 3> bias_mm;
        for (size_t p = band * rows; p < (band + 1) * rows; ++p) {
            const auto [x, y] = pixels[p];
            for (const Pixel seen : {pixels[p], {511 - x, y}, {x, 423 - y}, {511 - x, 423 - y}}) {
                for (int f = 0; f < 3; ++f)
                    bias_mm[f].add(
                        range_error_mm(total_phasor(layers, f, seen.x, seen.y), expected[3 * p + f], usual_hz[f]));
            }
        }
        fmt::print("column {:3}: bias {:+.2f} {:+.2f} {:+.2f} mm\n", columns[band], bias_mm[0].value(),
                   bias_mm[1].value(), bias_mm[2].value());
        for (const Mean& bias : bias_mm) EXPECT_LT(std::abs(bias.value()), 1);
    }
}

TEST(Accuracy, TwoBouncesInACornerMatchQuadratureInEveryBand) {
    Scene scene = corner_scene();
    scene.limits.max_bounces = 2;
    expect_no_band_biased(scene, {0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 250},
                          [&](std::span<const Pixel> pixels, const LayerPhasors& layers) {
                              std::vector<Complex> phasors;
                              for (const auto [x, y] : pixels) {
                                  const Vec3d ray = scene.view.lens.ray(x, y);
                                  const std::array<Complex, 3> indirect =
                                      Corner::two_bounce(ray * (Corner::crease_z_m / (ray.x + ray.z)));
                                  for (int f = 0; f < 3; ++f)
                                      phasors.push_back(layer_phasor(layers, direct_layer, f, x, y) + indirect[f]);
                              }
                              return phasors;
                          });
}

TEST(Accuracy, AllBouncesInACornerMatchUnsharedPathsInEveryBand) {
    const Scene scene = corner_scene();
    expect_no_band_biased(scene, {0, 2, 4, 8, 16, 32, 64, 128, 250},
                          [&](std::span<const Pixel> pixels, const LayerPhasors& /*layers*/) {
                              return trace_exact_phasors(scene, pixels, usual_hz, 32768, 1);
                          });
}

TEST(Accuracy, NoLightLeaksThroughAThinWall) {
    // A 1 cm wall, seen end on, splits an open floor and a far wall. The emitter is on its right, with a ball that
    // throws photons about, and nothing stands behind the lens to send light round the wall's end.
    const Transient transient = render(parse_scene(view_along_z(256, 96, 70) + R"(
emitter: {offset_m: [1, 0, 2], cone_deg: 170}
objects:
  - {quad: [[-3, 0.5, 1], [3, 0.5, 1], [3, 0.5, 4], [-3, 0.5, 4]]}
  - {quad: [[-3, -2, 4], [3, -2, 4], [3, 0.5, 4], [-3, 0.5, 4]]}
  - {box: {center_m: [0, 0, 3], size_m: [0.01, 6, 4]}}
  - {sphere: {center_m: [0.5, 0.2, 3], radius_m: 0.3}, material: {type: mirror}})"),
                                       {.noise_mm = 12});
    const LayerPhasors layers = reduce_to_phasors(transient.light, std::array{0.0});
    double left = 0, right = 0;
    for (int y = 0; y < 96; ++y) {
        for (int x = 0; x < 256; ++x) (x < 128 ? left : right) += total_phasor(layers, 0, x, y).real();
        EXPECT_EQ(transient.labels.emitter_shadow.at(60, y), 1);
    }
    EXPECT_EQ(left, 0);
    EXPECT_GT(right, 10);
}

TEST(Accuracy, ThreadsChangeNoBitAndSimdTargetsAgree) {
    Scene scene = room(48, 40, "{type: plastic}");
    scene.objects[2].parts[0].material.type = MaterialType::mirror;
    scene.objects[3].parts[0].material.type = MaterialType::glass;
    scene.lighting.points = {{{0, 2, 0}, {1, 1, 1}}};
    const RenderOptions options{.seed = 5, .paths_per_pixel = 16, .rgb_paths_per_pixel = 2};
    limit_threads(1);
    const Transient alone = render(scene, options);
    limit_threads(2);
    EXPECT_TRUE(render(scene, options) == alone);
    limit_threads(0);
    EXPECT_FALSE(render(scene, {.seed = 6, .paths_per_pixel = 16}).light == alone.light);

    // Rounding may flip a choice of probe, and with it the paths; the unshared mode has no such choices.
    const std::vector<Pixel> pixels = random_pixels(scene.view.lens, 500);
    const std::vector<Complex> exact = trace_exact_phasors(scene, pixels, usual_hz, 16, 5);
    for_each_simd_target([&] {
        const auto errors =
            errors_mm(render(scene, {.seed = 5, .paths_per_pixel = 16, .unbiased = true}), pixels, usual_hz, exact);
        for (const std::vector<double>& at_frequency : errors) EXPECT_LT(at_frequency[475], 1);
    });
}

TEST(Accuracy, ALensOrEmitterExactlyOnASurfaceGivesFiniteLight) {
    for (const char* placing : {"objects: [{box: {center_m: [0, -1, 0], size_m: [2, 2, 2]}}]",
                                "emitter: {offset_m: [0, 1, 0]}\nobjects: [{box: {size_m: [2, 2, 2]}}]",
                                "objects: [{sphere: {center_m: [0, 0, 1], radius_m: 1}}]"}) {
        const Transient transient = render(parse_scene(view_along_z(16, 16, 70) + placing), {.noise_mm = 16});
        const double radiance = total_phasor(reduce_to_phasors(transient.light, std::array{0.0}), 0, 8, 4).real();
        EXPECT_TRUE(radiance > 0 && radiance < 10) << placing << radiance;
        EXPECT_LT(transient.report.noise_mm[0], 100) << placing;
    }
}

TEST(Accuracy, AnEmptyViewAndImpossibleOptionsAreHandled) {
    const Scene scene = parse_scene(view_along_z(4, 4, 60) + "objects: [" + wall_at(-1, "{}") + "]");
    for (const bool unbiased : {false, true}) {
        const Transient transient = render(scene, {.unbiased = unbiased});
        EXPECT_EQ(transient.light.returns.size(), 0);
        EXPECT_TRUE(transient.labels == Labels::of_size(4, 4));
        EXPECT_EQ(transient.report.noise_mm[0], 0);
    }
    EXPECT_TRUE(is_rejected([&] { render(scene, {.noise_mm = 0}); }, "noise"));
    EXPECT_TRUE(is_rejected([&] { render(scene, {.paths_per_pixel = -1}); }, "spp"));
}

TEST(Accuracy, AMissedTargetIsReportedOnlyIfOneWasSet) {
    const RenderReport report{.noise_mm = {9, 3, 2}};
    ASSERT_EQ(shortfalls(report, {.noise_mm = 4}).size(), 1);
    EXPECT_NE(shortfalls(report, {.noise_mm = 4})[0].find("9 mm, not the 4 mm"), std::string::npos);
    EXPECT_TRUE(shortfalls(report, {.noise_mm = 8}).empty());
    EXPECT_TRUE(shortfalls(report, {.paths_per_pixel = 2}).empty());
}

}  // namespace
}  // namespace echolux::test
