#include "core/constants.h"
#include "scenes/classes.h"
#include "tests/scenes/support.h"

namespace echolux::test {
namespace {

const std::string ball = "sphere: {radius_m: 1}";

Scene scene_after(const std::string& lines) {
    return read_scene(Config::parse(lines + "\nobjects: [{" + ball + "}]", "scene.yaml"));
}

TEST(SceneFile, TheViewIsInOpenCvsFrame) {
    const View view = scene_with(ball).view;
    EXPECT_NEAR(view.lens.fx_px, 32, 1e-9);
    EXPECT_TRUE(is_near(view.world_from_camera.point(Vec3d{1, 2, 3}), {1, -1, 1}));
}

TEST(SceneFile, ClosedShapesHaveTheirVolumesAndFaceOutwards) {
    const double rounded =
        0.6 * 1.6 * 2.6 + 0.4 * (0.6 * 1.6 + 1.6 * 2.6 + 2.6 * 0.6) + pi * 0.04 * 4.8 + 4 * pi * 0.008 / 3;
    const std::pair<std::string, double> shapes[] = {
        {"box: {center_m: [5, 0, 0], size_m: [1, 2, 3]}", 6},
        {"slab: {size_m: [1, 2, 3]}", 6},
        {"slab: {size_m: [1, 2, 3], round_m: 0.2}", rounded},
        {"slab: {size_m: [4, 2, 0.5], openings_m: [[0, 0, 1, 1.5], [2, 0.5, 1, 1]]}", (8 - 2.5) * 0.5},
        {"turned: {outline_m: [[0, 0], [1, 0], [0, 3]], sides: 256}", pi}};
    for (const auto& [shape, volume] : shapes) {
        const Scene scene = scene_with(shape);
        const Mesh& mesh = mesh_of(scene.objects[0].parts[0]);
        EXPECT_NEAR(volume_m3(mesh), volume, 0.004 * volume) << shape;
        for (const auto& [a, b, c] : mesh.normals.empty() ? decltype(mesh.triangles){} : mesh.triangles) {
            const Vec3 face =
                cross(mesh.positions_m[b] - mesh.positions_m[a], mesh.positions_m[c] - mesh.positions_m[a]);
            ASSERT_GT(dot(normalized(face), mesh.normals[a]), 0.8) << shape;
        }
    }
}

TEST(SceneFile, ADartIsSplitAlongItsInnerDiagonal) {
    const Scene scene = scene_with("quad: [[0, 0, 3], [1, 1, 3], [2, 0, 3], [1, 3, 3]]");
    const Mesh& mesh = mesh_of(scene.objects[0].parts[0]);
    for (const auto& corners : mesh.triangles) EXPECT_NEAR(volume_m3({mesh.positions_m, {}, {}, {corners}}), 1, 1e-6);
}

TEST(SceneFile, ATransformScalesThenTurnsThenMoves) {
    const Scene scene = scene_with(
        "box: {center_m: [1, 0, 0], size_m: [1, 1, 1]}, class: Night_Stand, "
        "transform: {translate_m: [0, 0, 10], rotate_deg: [0, 0, 90], scale: [2, 1, 1]}");
    const Transform box = scene.objects[0].world_from_box();
    EXPECT_TRUE(is_near(box.origin, {0, 2, 10}));
    EXPECT_TRUE(is_near(box.x_axis, {0, 1, 0}));
    EXPECT_EQ(scene.objects[0].nyu40_class, 32);
}

TEST(SceneFile, MaterialsTakeTheirSettings) {
    const auto material = [](const std::string& settings) {
        return scene_with(ball + ", material: {" + settings + "}").objects[0].parts[0].material;
    };
    for (const MaterialKind& kind : material_kinds) {
        const Material read = material(fmt::format("type: {}, {}: 0.25", kind.name, kind.color_key));
        EXPECT_EQ(read.type, kind.type);
        EXPECT_EQ(read.color.infrared, 0.25F);
    }
    EXPECT_NEAR(material("albedo: [0, 1, 0]").color.infrared, 0.7152, 1e-6);
    EXPECT_EQ(material("albedo: [0, 1, 0], infrared: 0.5").color.infrared, 0.5);
    const Material floor = material("finish: parquet, roughness: 0.5");
    EXPECT_TRUE(floor.type == MaterialType::plastic && floor.texture && floor.roughness == 0.5);
    EXPECT_NE(material("finish: fabric, style: 1").color.rgb, material("finish: fabric, style: 2").color.rgb);
}

TEST(SceneFile, TexturesAreLinearAndCutHoles) {
    const Scratch folder;
    folder.write("a.tga", tga({0, 0, 188, 255, 255, 255, 255, 0}));
    const auto texture =
        scene_with(ball + ", material: {texture: a.tga}", folder / "").objects[0].parts[0].material.texture;
    EXPECT_TRUE(is_near(texture->rgb({0.25, 0.5}), {0.5029, 0, 0}, 1e-4));
    EXPECT_FALSE(texture->is_cut_out({0.25, 0.5}));
    EXPECT_TRUE(texture->is_cut_out({-0.25, 0.5}));
}

TEST(SceneFile, BeamsShareTheirLightAndFollowTheirProfiles) {
    const Scene scene =
        scene_after(view_line + "emitter: [{share: 3, profile: [[0, 10], [40, 2]]}, {offset_m: [0.1, 0, 0]}]");
    EXPECT_EQ(scene.beams[0].share, 0.75);
    EXPECT_EQ(scene.beams[1].offset_m.x, 0.1);
    EXPECT_NEAR(scene.beams[0].shape(Vec3d{0, std::sin(radians(20)), std::cos(radians(20))}.as<float>()), 0.6, 1e-5);
    EXPECT_EQ(scene.beams[0].shape({1, 0, 0}), 0);
}

TEST(SceneFile, ThingsMoveAboutTheirOwnCentres) {
    const std::string box = "box: {center_m: [5, 0, 0], size_m: [1, 1, 1]}, motion: ";
    const Scene steady = scene_with(box + "{velocity_m_s: [0, 0, 2], spin_deg_s: [0, 0, 180]}");
    EXPECT_TRUE(steady.moves());
    EXPECT_TRUE(is_near(steady.objects[0].motion.moved_from_placed(0.5).point(Vec3d{6, 0, 0}), {5, 1, 1}));
    const Motion keyed =
        scene_with(box + "{keyframes: [{time_s: -1}, {time_s: 3, translate_m: [4, 0, 0]}]}").objects[0].motion;
    for (const auto& [time_s, x_m] : {std::pair{-5, 0.0}, {0, 1}, {9, 4}})
        EXPECT_TRUE(is_near(keyed.moved_from_placed(time_s).origin, {x_m, 0, 0}));
}

TEST(SceneFile, BadObjectsAreNamedWithTheirLine) {
    const std::pair<std::string, std::string> cases[] = {
        {"spere: {radius_m: 1}", "did you mean sphere?"},
        {"sphere: {radius_m: -1}", "radius_m: must be above 0"},
        {"sphere: {radius_m: 1 m}", "no unit"},
        {ball + ", box: {size_m: [1, 1, 1]}", "an object has one shape"},
        {ball + ", furniture: sofa", "an object has one shape"},
        {"class: wall", "an object needs a mesh"},
        {"quad: [[0, 0, 0], [1, 1, 0], [1, 0, 0], [0, 1, 0]]", "must go round the edge"},
        {"slab: {size_m: [1, 1, 1], openings_m: [[0.5, 0, 1, 1]]}", "must lie within the slab"},
        {"slab: {size_m: [1, 1, 1], openings_m: [[0, 0, 1, 1]]}", "leave nothing"},
        {"turned: {outline_m: [[0, 0], [0, 1]]}", "not all on the axis"},
        {"furniture: soffa", "did you mean sofa?"},
        {"furniture: sofa, size_m: [200, 80, 90]", "far from the usual"},
        {"mesh: missing.obj", "missing.obj: No such file"},
        {ball + ", transform: {scale: [1, 2, 1]}", "a sphere takes one number"},
        {ball + ", transform: {scale: 0}", "must not be 0"},
        {ball + ", material: {albedo: 60}", "at most 1"},
        {ball + ", material: {type: mirror, albedo: 1}", "albedo: unknown setting"},
        {ball + ", material: {texture: missing.png}", "missing.png: No such file"},
        {ball + ", motion: {keyframes: [{time_s: 1}, {time_s: 1}]}", "must be later"}};
    for (const auto& [object, cause] : cases) {
        const auto read = [&text = object] { scene_with(text); };
        EXPECT_TRUE(is_rejected(read, cause)) << object;
        EXPECT_TRUE(is_rejected(read, "scene.yaml:2:")) << object;
    }
}

TEST(SceneFile, BadViewsAndLimitsAreRefused) {
    const std::string view = "view: {size: [8, 8], fov_x_deg: 60, position_m: [0, 0, 0], ";
    const std::pair<std::string, std::string> cases[] = {
        {view + "look_at_m: [0, 0, 0]}", "must differ from position_m"},
        {view + "look_at_m: [0, 2, 0]}", "along the up direction"},
        {view + "look_at_m: [0, 0, 1], up: [0, 0, 0]}", "not all zeros"},
        {view_line + "emitter: {profile: [[0, 1], [0, 2]]}", "the angles must rise"},
        {view_line + "render: {bin_width_m: 0.0001}", "is limited to"},
        {view_line + "emiter: {}", "did you mean emitter?"}};
    for (const auto& [lines, cause] : cases) EXPECT_TRUE(is_rejected([&text = lines] { scene_after(text); }, cause));
    EXPECT_TRUE(is_rejected([] { load_scene("chair.OBJ"); }, "is a model with no view"));
}

TEST(SceneFile, TheIdFollowsGeometryAndTheFingerprintEverything) {
    const Scene plain = scene_with(ball), respelt = scene_with("Sphere: {radius_m: 1.0, center_m: [0, 0, 0]}");
    EXPECT_EQ(fingerprint(plain), fingerprint(respelt));
    EXPECT_NE(plain.id, scene_with("sphere: {radius_m: 2}").id);
    const auto with = [](const std::string& more) { return scene_with(ball + ", " + more); };
    for (const Scene& other :
         {with("material: {infrared: 0.4}"), with("class: wall"), with("motion: {velocity_m_s: [1, 0, 0]}"),
          scene_after(view_line + "render: {max_bounces: 3}"), scene_after(view_line + "emitter: {cone_deg: 90}"),
          scene_after(view_line + "lights: {environment: 1}")}) {
        EXPECT_EQ(other.id, plain.id);
        EXPECT_NE(fingerprint(other), fingerprint(plain));
    }
}

TEST(SceneFile, TheBundledRoomHasAGlossyFloorAndAMirror) {
    const Scene scene = load_scene("scenes/bundled/living-room.yaml");
    const auto type_of = [&](uint8_t wanted) {
        return std::ranges::find(scene.objects, wanted, &Object::nyu40_class)->parts[0].material.type;
    };
    EXPECT_EQ(type_of(nyu40("floor")), MaterialType::plastic);
    EXPECT_EQ(type_of(nyu40("mirror")), MaterialType::mirror);
}

}  // namespace
}  // namespace echolux::test
