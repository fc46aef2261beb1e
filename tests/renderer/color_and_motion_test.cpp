#include "tests/renderer/rendering.h"

namespace echolux::test {
namespace {

Vec3d color_of(const Scene& scene, int paths) {
    return render(scene, {.paths_per_pixel = 1, .rgb_paths_per_pixel = paths}).rgb[0].as<double>();
}

void expect_color(Vec3d found, Vec3d expected, double tolerance) {
    EXPECT_LT(length(found - expected) / length(expected), tolerance) << found.x << " for " << expected.x;
}

const std::string one_pixel = view_along_z(1, 1, 0.1);
const std::string colored_wall = wall_at(2, "{albedo: [0.2, 0.4, 0.8], infrared: 0.1}");
constexpr Vec3d wall_rgb{0.2, 0.4, 0.8};

TEST(Color, PointLightFallsOffWithCosineAndDistance) {
    const Scene scene =
        parse_scene(one_pixel + "lights: {points: [{position_m: [3, 0, -2], intensity: [50, 25, 25]}]}\nobjects: [" +
                    colored_wall + "]");
    expect_color(color_of(scene, 16), wall_rgb * Vec3d{2, 1, 1} * (0.8 / pi), 1e-3);
}

TEST(Color, AreaLightsMatchTheirFormFactors) {
    // A sphere gives pi L cos (r/d)^2. A square of side 2 at height 3 has the form factor (4/pi) q atan(q), q =
    // 1/sqrt(10).
    const double q = 1 / std::sqrt(10.0);
    const std::string ball = "{sphere: {center_m: [3, 0, -2], radius_m: 1}, material: {albedo: 0, emission: 5}}";
    const std::string panel =
        "{quad: [[-1, -1, -1], [1, -1, -1], [1, 1, -1], [-1, 1, -1]], material: {albedo: 0, emission: 2}}";
    const std::string turned_away =
        "{quad: [[-1, -1, -1], [-1, 1, -1], [1, 1, -1], [1, -1, -1]], material: {albedo: 0, emission: 2}}";
    const auto under = [](const std::string& lamps) {
        return color_of(parse_scene(one_pixel + "objects: [" + colored_wall + ", " + lamps + "]"), 16384);
    };
    expect_color(under(ball + ", " + panel), wall_rgb * (5 * 0.8 / 25 + 2 * 4 / pi * q * std::atan(q)), 0.01);
    EXPECT_EQ(under(turned_away), Vec3d{});
}

TEST(Color, WhiteThingsVanishUnderAnEvenSky) {
    for (const char* material : {"{albedo: 1}", "{type: plastic, albedo: 1}", "{type: glass}", "{type: thin_glass}",
                                 "{type: mirror, reflectance: 1}"}) {
        SCOPED_TRACE(material);
        const Scene scene = parse_scene(
            view_along_z(1, 1, 30) +
            "lights: {environment: [1, 2, 3]}\nobjects: [{sphere: {center_m: [0, 0, 3], radius_m: 1}, material: " +
            material + "}]");
        expect_color(color_of(scene, 4096), {1, 2, 3}, 0.005);
    }
}

TEST(Color, EnvironmentMapLightsFromWhereItIsBright) {
    // The middle half of the columns is the hemisphere around -z, and the top half of the rows is the sky.
    Scene scene = parse_scene(one_pixel + "lights: {environment: 1}\nobjects: [" + colored_wall + "]");
    auto map = std::make_shared<Image<Vec3>>(4, 2);
    map->at(1, 0) = {4, 4, 4};
    map->at(2, 1) = {1, 1, 1};
    map->at(0, 0) = {9, 9, 9};
    scene.lighting.environment_map = map;
    expect_color(color_of(scene, 16384), wall_rgb * 1.25, 0.01);
    scene.view.world_from_camera = Transform::look_at({}, {-1, 1, -1}, {0, 1, 0});
    expect_color(color_of(scene, 4), {4, 4, 4}, 1e-6);
}

TEST(Motion, EachSliceSeesTheSceneAtItsOwnTimeAndFlowsBack) {
    const Scene scene = parse_scene(view_along_z(129, 3, 60, "motion: {velocity_m_s: [0, 0, 2]}") + R"(
objects:
  - quad: [[-9, -9, 3], [9, -9, 3], [9, 9, 3], [-9, 9, 3]]
    motion: {keyframes: [{time_s: -0.1, translate_m: [-0.5, 0, 0]}, {time_s: 0.1, translate_m: [0.5, 0, 0]}]})");
    const Transient transient = render(scene, {.slice_times_s = {0.05, 0, -0.05, 0.05}});
    ASSERT_EQ(transient.slices.size(), 3);
    for (const TimeSlice& slice : transient.slices) {
        const double z_m = 3 - 2 * slice.time_s;
        for (const int x : {10, 64, 100}) {
            const Vec3d ray = transient.lens.ray(x, 1);
            EXPECT_NEAR(sharp_light(slice.light, x, 1, 1).path_m, 2 * z_m / ray.z, 2e-4);
            const double reference_x_m = ray.x / ray.z * z_m - 5 * slice.time_s;
            EXPECT_NEAR(slice.flow_px.at(x, 1).x, reference_x_m / 3 * transient.lens.fx_px + 64 - x, 1e-3);
            EXPECT_NEAR(slice.flow_px.at(x, 1).y, 0, 1e-3);
        }
    }
    EXPECT_FLOAT_EQ(transient.labels.range_m.at(64, 1), 3);
}

TEST(Motion, ASpinTurnsAboutThePivotAndAStillSceneHasNoSlices) {
    const std::string wall = "objects: [{quad: [[-9, -9, 3], [9, -9, 3], [9, 9, 3], [-9, 9, 3]], ";
    const RenderOptions options{.slice_times_s = {0.5}};
    const Transient turning =
        render(parse_scene(one_pixel + wall + "motion: {pivot_m: [1, 0, 3], spin_deg_s: [0, 90, 0]}}]"), options);
    EXPECT_NEAR(sharp_light(turning.slices.at(0).light, 0, 0, 1).path_m, 2 * 4, 1e-4);
    EXPECT_TRUE(render(parse_scene(one_pixel + wall + "}]"), options).slices.empty());
}

}  // namespace
}  // namespace echolux::test
