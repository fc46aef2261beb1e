// Light transport against closed forms.
#include "renderer/scattering.h"
#include "tests/renderer/rendering.h"

namespace echolux::test {
namespace {

template <typename Visit>
void for_each_ray(const Lens& lens, Visit visit) {
    for (int y = 0; y < lens.height; ++y) {
        for (int x = 0; x < lens.width; ++x) visit(x, y, lens.ray(x, y));
    }
}

/// The radiance of a diffuse point under a source of 1 W/sr.
double lit_by(Vec3d source, Vec3d point, Vec3d normal, double albedo) {
    return albedo / pi * dot(normalized(source - point), normal) / length_squared(source - point);
}

void expect_return(Sharp found, double energy, double path_m) {
    EXPECT_NEAR(found.energy / energy, 1, 1e-3);
    EXPECT_NEAR(found.path_m, path_m, 2e-4);
}

TEST(Transport, TiltedWallHasItsRadianceRangeAndNormal) {
    const Transient transient = render(parse_scene(view_along_z(256, 4, 60) + R"(
emitter: {offset_m: [0.3, 0, 0]}
objects: [{quad: [[-3, -3, 0.5], [3, -3, 3.5], [3, 3, 3.5], [-3, 3, 0.5]], material: {albedo: 0.6}}])"));
    const Vec3d normal = normalized(Vec3d{0.5, 0, -1}), emitter{0.3, 0, 0};
    const Image<float> ambient = transient.light.ambient_response();
    for_each_ray(transient.lens, [&](int x, int y, Vec3d ray) {
        const double z_m = 2 / (1 - 0.5 * ray.x / ray.z);
        const Vec3d point = ray * (z_m / ray.z);
        expect_return(sharp_light(transient.light, x, y, 1), lit_by(emitter, point, normal, 0.6),
                      length(point) + length(point - emitter));
        EXPECT_NEAR(transient.labels.range_m.at(x, y) * ray.z, z_m, 5e-6);
        EXPECT_LT(length(transient.labels.normal.at(x, y).as<double>() - normal), 1e-6);
        EXPECT_EQ(transient.labels.albedo.at(x, y), 0.6F);
        EXPECT_NEAR(ambient.at(x, y), 0.6 / pi, 1e-6);
    });
    EXPECT_TRUE(transient.light.probes.code.empty());  // a plane cannot light itself
}

TEST(Transport, AnEdgePixelHoldsBothSurfacesByAreaAndItsLabelOne) {
    // The near wall ends 0.3 of the way across the one pixel.
    const Transient transient =
        render(parse_scene(view_along_z(1, 1, 1) + fmt::format(R"(
render: {{max_bounces: 1}}
objects: [{{quad: [[-1, -1, 1], [{0}, -1, 1], [{0}, 1, 1], [-1, 1, 1]]}}, {1}])",
                                                               -0.4 * std::tan(radians(0.5)), wall_at(2, "{}"))));
    const Sharp light = sharp_light(transient.light, 0, 0, 1);
    EXPECT_NEAR(light.energy, 0.5 / pi * (0.3 + 0.7 / 4), 5e-4);
    EXPECT_NEAR(light.path_m, (0.3 * 2 + 0.7 / 4 * 4) / (0.3 + 0.7 / 4), 0.006);
    EXPECT_FLOAT_EQ(transient.labels.range_m[0], 2);
    EXPECT_EQ(transient.labels.object[0], 2);
}

TEST(Transport, BeamsHaveTheirConeProfileAndShare) {
    const Transient transient = render(parse_scene(view_along_z(400, 1, 80) + R"(
emitter:
  - {offset_m: [0.5, 0, 0], share: 3, profile: [[0, 2], [60, 0]]}
  - {offset_m: [-0.5, 0, 0], cone_deg: 40, profile_x: [[-30, 0.5], [30, 1.5]]}
objects: [)" + wall_at(2, "{}") + "]"));
    for_each_ray(transient.lens, [&](int x, int y, Vec3d ray) {
        const Vec3d point = ray * (2 / ray.z);
        const double right_deg = degrees(std::atan((point.x - 0.5) / 2)),
                     left_deg = degrees(std::atan((point.x + 0.5) / 2));
        if (std::abs(std::abs(left_deg) - 20) < 0.3) return;
        const double right = 0.75 * (1 - std::abs(right_deg) / 60) * lit_by({0.5, 0, 0}, point, {0, 0, -1}, 0.5);
        const double left =
            (std::abs(left_deg) < 20 ? 0.25 * (1 + left_deg / 60) : 0) * lit_by({-0.5, 0, 0}, point, {0, 0, -1}, 0.5);
        EXPECT_NEAR(sharp_light(transient.light, x, y, 1).energy / (left + right), 1, 2e-3) << x;
    });
}

/// Light and lens at the centre of a diffuse sphere. Every bounce scales the energy by the albedo and adds a chord,
/// whose density is l / (2 R^2) on [0, 2R].
struct Furnace {
    static constexpr double radius_m = 1.5, albedo = 0.6;

    static Scene scene(const std::string& more = "") {
        return parse_scene(view_along_z(6, 6, 60) + more +
                           "\nobjects: [{sphere: {radius_m: 1.5}, material: {albedo: 0.6}}]");
    }
    static Complex direct(double frequency_hz) {
        return delayed(albedo / (pi * square(radius_m)), 2 * radius_m, frequency_hz);
    }
    static Complex bounce(double frequency_hz) {
        if (frequency_hz == 0) return albedo;
        const Complex phase(0, wavenumber_rad_m(frequency_hz) * 2 * radius_m);
        return 2 * albedo * (std::exp(phase) * (phase - 1.0) + 1.0) / (phase * phase);
    }
};

TEST(Transport, InsideOfASphereMatchesItsAllBouncePhasor) {
    const std::vector<double> frequencies_hz{0, 16e6, 80e6, 120e6};
    // A second emitter in the same place changes nothing, but takes the paths through the choice among emitters.
    for (const auto& [unbiased, emitter] :
         {std::pair{true, ""}, {false, ""}, {false, "emitter: [{share: 1}, {share: 4}]"}}) {
        std::array<std::array<std::array<Mean, 2>, layer_count>, 4> errors;
        for (uint64_t seed = 0; seed < 16; ++seed) {
            const Transient transient =
                render(Furnace::scene(emitter), {.seed = seed, .paths_per_pixel = 200, .unbiased = unbiased});
            const LayerPhasors layers = reduce_to_phasors(transient.light, frequencies_hz);
            for (int f = 0; f < 4; ++f) {
                const Complex bounce = Furnace::bounce(frequencies_hz[f]);
                for (const auto& [layer, expected] : {std::pair{direct_layer, Complex(1)},
                                                      {two_bounce_layer, bounce},
                                                      {later_layer, bounce * bounce / (1.0 - bounce)}}) {
                    Complex error = -expected;
                    for_each_ray(transient.lens, [&, of = layer](int x, int y, Vec3d) {
                        error += layer_phasor(layers, of, f, x, y) / Furnace::direct(frequencies_hz[f]) / 36.0;
                    });
                    errors[f][layer][0].add(error.real());
                    errors[f][layer][1].add(error.imag());
                }
            }
        }
        for (int f = 0; f < 4; ++f) {
            for (int layer = 0; layer < layer_count; ++layer) {
                for (const Mean& error : errors[f][layer]) {
                    EXPECT_LT(std::abs(error.value()), 4.5 * error.standard_error() + 1e-4)
                        << frequencies_hz[f] << " Hz, layer " << layer;
                    EXPECT_LT(error.standard_error(), 0.004);
                }
            }
        }
    }
}

TEST(Transport, LimitsCutTheLightAndTheLossIsReported) {
    const auto total = [](const Transient& transient) {
        const LayerPhasors layers = reduce_to_phasors(transient.light, std::array{0.0});
        Mean pixels;  // one pixel's noise is as large as the tolerance
        for (int pixel = 0; pixel < 36; ++pixel) pixels.add(total_phasor(layers, 0, pixel % 6, pixel / 6).real());
        return pixels.value() / Furnace::direct(0).real();
    };
    const RenderOptions options{.paths_per_pixel = 4096, .unbiased = true};
    EXPECT_NEAR(total(render(Furnace::scene("render: {max_bounces: 3}"), options)), 1 + 0.6 + 0.36, 0.01);
    // Chords that sum to under s, with s at most 2R, have the chance (s^2 / 2R^2)^n / (2n)! for n of them.
    const Transient cut = render(Furnace::scene("render: {max_path_m: 5}"), options);
    const double kept = std::cosh(std::sqrt(Furnace::albedo / 2) * 2 / Furnace::radius_m);
    EXPECT_NEAR(total(cut), kept, 0.01);
    EXPECT_NEAR(cut.report.lost_energy_share, 1 - kept * (1 - Furnace::albedo), 0.005);
}

TEST(Transport, WallBesideAMirrorAndSeenInItMatchesImageSources) {
    const Transient transient = render(parse_scene(view_along_z(256, 2, 70) + R"(
emitter: {offset_m: [-0.1, 0, 0]}
objects:
  - {quad: [[-9, -9, 3], [1, -9, 3], [1, 9, 3], [-9, 9, 3]]}
  - {quad: [[1, -9, -1], [1, 9, -1], [1, 9, 3], [1, -9, 3]], material: {type: mirror, reflectance: 0.8}})"));
    const Vec3d emitter{-0.1, 0, 0}, image{2.1, 0, 0};
    for_each_ray(transient.lens, [&](int x, int y, Vec3d ray) {
        Vec3d point = ray * (3 / ray.z);
        if (std::abs(point.x - 1) < 0.02) return;
        const double range_m = length(point);
        const int mirrored = point.x > 1 ? 1 : 0;
        if (mirrored == 1) point.x = 2 - point.x;
        const double share = mirrored == 1 ? 0.8 : 1;
        const Sharp by_mirror = sharp_light(transient.light, x, y, mirrored + 2);
        expect_return(sharp_light(transient.light, x, y, mirrored + 1), share * lit_by(emitter, point, {0, 0, -1}, 0.5),
                      range_m + length(point - emitter));
        expect_return(by_mirror, share * 0.8 * lit_by(image, point, {0, 0, -1}, 0.5), range_m + length(point - image));
        EXPECT_LT(by_mirror.spread_m, 0.012);  // half the range of paths across a pixel
        EXPECT_EQ(transient.labels.specular.at(x, y), mirrored);
        EXPECT_NEAR(transient.labels.range_m.at(x, y), mirrored == 1 ? 1 / ray.x : range_m, 1e-5);
    });
}

TEST(Transport, AMirrorThroughTheLensEqualsTheDoubledScene) {
    // Half a sphere on a perfect mirror is the whole sphere with a second emitter, at every bounce.
    const Scene scene = parse_scene(view_along_z(4, 4, 0.01) + R"(
objects:
  - {sphere: {radius_m: 1.5}, material: {albedo: 0.6}}
  - {quad: [[-2, -2, -0.001], [2, -2, -0.001], [2, 2, -0.001], [-2, 2, -0.001]], material: {type: mirror, reflectance: 1}})");
    const LayerPhasors layers = reduce_to_phasors(render(scene, {.paths_per_pixel = 8192}).light, std::array{40e6});
    const Complex expected = 2.0 * Furnace::direct(40e6) / (1.0 - Furnace::bounce(40e6));
    EXPECT_LT(std::abs(total_phasor(layers, 0, 1, 1) / expected - 1.0), 0.01);
}

TEST(Transport, GlassDelaysByItsIndexAndAPaneOnlyDims) {
    const auto through = [](const std::string& glass, int bounces) {
        return sharp_light(
            render(parse_scene(view_along_z(1, 1, 0.2) + "objects: [" + glass + ", " + wall_at(3, "{}") + "]"),
                   {.paths_per_pixel = 16})
                .light,
            0, 0, bounces);
    };
    // Four surfaces pass 96% each, and the slab brings the emitter's image nearer by thickness * (1 - 1/n).
    expect_return(through("{box: {center_m: [0, 0, 1], size_m: [2, 2, 0.3]}, material: {type: glass}}", 5),
                  std::pow(0.96, 4) * 0.5 / pi / square(3 - 0.1), 2 * (3 + 0.5 * 0.3));
    expect_return(through(wall_at(1, "{type: thin_glass}"), 3), square(0.96 / 1.04) * 0.5 / pi / 9, 6);
}

TEST(Transport, GlassRefractsAtAnAngle) {
    Scene scene = parse_scene(view_along_z(1, 1, 0.02) +
                              "objects: [{box: {center_m: [0, 0, 1], size_m: [9, 9, 0.3]}, material: {type: glass}}, " +
                              wall_at(3, "{}") + "]");
    scene.view.world_from_camera = Transform::rotation({0, radians(50), 0});
    const double inside_rad = std::asin(std::sin(radians(50)) / 1.5);
    const Sharp light = sharp_light(render(scene, {.paths_per_pixel = 16}).light, 0, 0, 5);
    EXPECT_NEAR(light.path_m, 2 * (2.7 / std::cos(radians(50)) + 1.5 * 0.3 / std::cos(inside_rad)), 2e-4);
}

TEST(Transport, ACurvedMirrorThrowsItsCaustic) {
    // A ball behind the emitter: its image lies 1/3 m under the surface and is a third the size.
    const Transient transient =
        render(parse_scene(view_along_z(8, 8, 3) +
                           "objects: [{sphere: {center_m: [0, 0, -2], radius_m: 1}, material: {type: mirror}}, " +
                           wall_at(2, "{}") + "]"),
               {.paths_per_pixel = 320});
    Mean energy;
    for_each_ray(transient.lens, [&](int x, int y, Vec3d ray) {
        const Sharp light = sharp_light(transient.light, x, y, 2);
        energy.add(light.energy);
        EXPECT_NEAR(light.path_m, 4 + 2 / ray.z, 0.002);
    });
    EXPECT_NEAR(energy.value() / (0.9 * 0.5 / pi / 9 / square(3 + 1.0 / 3)), 1, 0.03);
}

TEST(Transport, GlossyFloorMatchesQuadratureFromBothSamplingSides) {
    // With two bounces the wall's indirect light is one integral over the floor, whose BRDF is tested apart.
    const Scene scene = parse_scene(view_along_z(1, 1, 0.1) + R"(
render: {max_bounces: 2}
objects:
  - {quad: [[-2, 1, -1], [2, 1, -1], [2, 1, 3], [-2, 1, 3]], material: {type: metal, reflectance: 1, roughness: 0.1}}
  - {quad: [[-2, -1, 3], [2, -1, 3], [2, 1, 3], [-2, 1, 3]]})");
    const Scatterer floor(scene.objects[0].parts[0].material);
    constexpr int steps = 400;
    const Vec3d up{0, -1, 0}, wall{0, 0, 3};
    Complex expected;
    for (int i = 0; i < steps; ++i) {
        for (int j = 0; j < steps; ++j) {
            const Vec3d point{-2 + 4 * (i + 0.5) / steps, 1, -1 + 4 * (j + 0.5) / steps},
                onward = normalized(wall - point);
            const double reflectance =
                floor.evaluate({up.as<float>(), onward.as<float>()}, -normalized(point).as<float>())
                    .reflectance.of(1.0F);
            const double irradiance =
                reflectance / length_squared(point) * dot(onward, up) * onward.z / length_squared(wall - point);
            expected +=
                delayed(0.5 / pi * irradiance * square(4.0 / steps), length(point) + length(wall - point) + 3, 120e6);
        }
    }
    const LayerPhasors layers = reduce_to_phasors(render(scene, {.paths_per_pixel = 65536}).light, std::array{120e6});
    EXPECT_LT(std::abs(layer_phasor(layers, two_bounce_layer, 0, 0, 0) / expected - 1.0), 0.005);
}

TEST(Transport, TexturesScaleAlbedoAndCutHolesForSightAndShadow) {
    Scene scene = parse_scene(view_along_z(8, 1, 20) +
                              "emitter: {offset_m: [0.001, 0, 0]}\nobjects: [{quad: [[-1, 1, 1], [1, 1, 1], [1, -1, "
                              "1], [-1, -1, 1]], material: {albedo: 0.8}}, " +
                              wall_at(2, "{}") + "]");
    Image<Texture::Texel> texels(2, 1);
    texels[0] = {188, 188, 188, 255};  // sRGB for 0.503
    texels[1] = {188, 188, 188, 0};
    scene.objects[0].parts[0].material.texture = std::make_shared<Texture>(texels);
    const Transient transient = render(scene, {.paths_per_pixel = 4});
    EXPECT_NEAR(transient.labels.albedo.at(1, 0), 0.8 * 0.503, 1e-3);
    const Vec3d ray = transient.lens.ray(6, 0);
    EXPECT_NEAR(transient.labels.range_m.at(6, 0), 2 / ray.z, 1e-5);
    EXPECT_NEAR(sharp_light(transient.light, 6, 0, 1).energy / lit_by({}, ray * (2 / ray.z), {0, 0, -1}, 0.5), 1, 2e-3);
}

TEST(Transport, InstancesOfASmoothMeshHaveTheSpheresNormals) {
    constexpr uint32_t side = 40;
    auto ball = std::make_shared<Mesh>();
    for (uint32_t i = 0; i <= side; ++i) {
        for (uint32_t j = 0; j <= side; ++j) {
            ball->normals.push_back(at_height(Spin::from(1.0F * j / side, 0), std::cos(pi_f * i / side)));
            ball->positions_m.push_back(ball->normals.back());
            const uint32_t corner = i * (side + 1) + j;
            if (i == side || j == side) continue;
            ball->triangles.insert(ball->triangles.end(), {{corner, corner + side + 1, corner + 1},
                                                           {corner + 1, corner + side + 1, corner + side + 2}});
        }
    }
    Scene scene = parse_scene(view_along_z(32, 8, 60) + "objects: [" + wall_at(-1, "{}") + "]");
    const std::array centers{Vec3d{-0.7, 0, 3}, Vec3d{0.7, 0, 3}};
    for (const Vec3d center : centers) {
        scene.objects.push_back(
            {{{ball}},
             Transform::translation(center) * Transform::rotation(center) * Transform::scaling({0.5, 0.5, -0.5})});
    }
    const Labels labels = render(scene, {.paths_per_pixel = 1}).labels;
    int seen = 0;
    for_each_ray(scene.view.lens, [&](int x, int y, Vec3d ray) {
        if (labels.object.at(x, y) == 0) return;
        ++seen;
        const Vec3d radial = ray * labels.range_m.at(x, y) - centers.at(labels.object.at(x, y) - 2);
        EXPECT_NEAR(length(radial), 0.5, 0.003);
        if (dot(normalized(radial), ray) > -0.2) return;
        EXPECT_LT(length(normalized(radial) - labels.normal.at(x, y).as<double>()), 1e-3);
    });
    EXPECT_GT(seen, 100);
}

}  // namespace
}  // namespace echolux::test
