#include <fmt/format.h>

#include "tests/scenes/support.h"

namespace echolux::test {
namespace {

const std::string triangle = "v 1 0 0\nv 3 0 0\nv 1 1 0\nvt 0 0\nvt 1 0\nvt 0 1\n", face = "f 1/1 2/2 3/3\n";

Scene model(const Scratch& folder, const std::string& name, const std::string& bytes) {
    folder.write(name, bytes);
    return scene_with("mesh: " + name, folder / "");
}

long mentions(const Scene& scene, const std::string& words) {
    return std::ranges::count_if(scene.warnings,
                                 [&](const std::string& warning) { return warning.find(words) != std::string::npos; });
}

TEST(Import, OurObjReaderAgreesWithAssimpAndMovesNothing) {
    const Scratch folder;
    const std::string text =
        "# two faces\r\nv 1 0 0\r\nv 3 0 0\r\nv 1 1e0 0\r\nv 3 1 -2\r\nvt 0 0\r\nvt 1 0.5\r\nvn 0 0 2\r\nvn 0 1 0\r\n"
        "f 1/1/1 2/2/1 3/1/1\r\nf -3/-1/-1 -1/1/2 3/1/1\r\nf 1/1/1 1/1/1 2/2/1\r\n";
    const Scene own = model(folder, "own.obj", text), assimp = model(folder, "assimp.obj", "usemtl none\n" + text);
    const Mesh &ours = mesh_of(own.objects[0].parts[0]), &theirs = mesh_of(assimp.objects[0].parts[0]);
    ASSERT_EQ(ours.triangles.size(), 2);
    ASSERT_EQ(theirs.triangles.size(), 2);
    for (int corner = 0; corner < 6; ++corner) {
        const uint32_t a = ours.triangles[corner / 3][corner % 3], b = theirs.triangles[corner / 3][corner % 3];
        EXPECT_TRUE(ours.positions_m[a] == theirs.positions_m[b] && ours.uvs[a] == theirs.uvs[b] &&
                    ours.normals[a] == theirs.normals[b]);
    }
    EXPECT_TRUE(is_near(world_extent(own.objects[0]).low, {1, 0, -2}));
}

TEST(Import, ObjectsOfOneFileShareItsMesh) {
    const Scratch folder;
    folder.write("a.obj", triangle + face);
    const Scene scene = scene_with("mesh: a.obj}, {mesh: a.obj, transform: {scale: 2}", folder / "");
    EXPECT_EQ(&mesh_of(scene.objects[0].parts[0]), &mesh_of(scene.objects[1].parts[0]));
}

TEST(Import, MaterialsComeFromAnMtlWrittenOnWindows) {
    const Scratch folder;
    create_directory(folder / "maps");
    folder.write("maps/red.tga", tga({0, 0, 255, 255}));
    folder.write("look.mtl",
                 "newmtl a\nKd 1 1 1\nmap_Kd MAPS\\Red.TGA\nmap_bump x.png\nnewmtl b\nKd .2 .2 .2\nKs .5 .5 .5\nNs "
                 "198\nmap_bump x.png\n"
                 "newmtl c\nKd 0 0 0\nKs .9 .9 .9\nNs 1000\nnewmtl d\nKd 1 1 1\nd 0.1\nnewmtl e\nKd .3 .3 .3\nKe 5 4 "
                 "3\nmap_Kd gone.png\n"
                 "newmtl f\nmap_Kd C:\\Users\\me\\red.tga\n");
    folder.write("red.tga", tga({0, 255, 0, 255}));
    std::string text = "mtllib Look.MTL\n" + triangle;
    for (const char name : std::string("abcdef")) text += fmt::format("usemtl {}\n{}", name, face);
    const Scene scene = model(folder, "a.obj", text);
    const std::vector<Part>& parts = scene.objects[0].parts;
    ASSERT_EQ(parts.size(), 6);
    ASSERT_TRUE(parts[0].material.texture && parts[5].material.texture);
    EXPECT_TRUE(is_near(parts[0].material.texture->rgb({}), {1, 0, 0}));
    EXPECT_EQ(parts[1].material.type, MaterialType::plastic);
    EXPECT_NEAR(parts[1].material.roughness, 0.1, 1e-6);
    EXPECT_EQ(parts[2].material.type, MaterialType::mirror);
    EXPECT_EQ(parts[3].material.type, MaterialType::thin_glass);
    EXPECT_TRUE(is_near(parts[4].material.emission, {5, 4, 3}));
    EXPECT_TRUE(is_near(parts[5].material.color.rgb, {1, 1, 1}));
    EXPECT_EQ(mentions(scene, "bump"), 1);
    EXPECT_EQ(mentions(scene, "gone.png"), 1);
    EXPECT_EQ(mentions(model(folder, "b.obj", "mtllib gone.mtl\n" + triangle + face), "MTL file is missing"), 1);
}

TEST(Import, DamagedModelsAreRefusedAndOddUnitsNamed) {
    const Scratch folder;
    EXPECT_TRUE(is_rejected([&] { model(folder, "a.obj", triangle + "f 1 2 9\n"); }, "cannot be read as a model"));
    EXPECT_TRUE(is_rejected([&] { model(folder, "a.obj", "v nan 0 0\n" + triangle + face); }, "not a finite point"));
    EXPECT_TRUE(is_rejected([&] { model(folder, "a.obj", triangle); }, "has no triangles"));
    EXPECT_TRUE(is_rejected([&] { model(folder, "a.glb", "glTF and no more"); }, "cannot be read as a model"));
    EXPECT_TRUE(model(folder, "a.obj", triangle + "f 1 1 2\n").objects[0].parts.empty());
    EXPECT_TRUE(model(folder, "a.obj", triangle + face).warnings.empty());
    EXPECT_EQ(mentions(model(folder, "a.obj", "v 180 0 1\n" + triangle + face), "centimetres"), 1);
    EXPECT_EQ(mentions(model(folder, "a.obj", "v 4000 0 1\n" + triangle + face), "millimetres"), 1);
}

TEST(Import, GltfKeepsItsHierarchyAndMetal) {
    const Scratch folder;
    const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    folder.write("a.bin", {reinterpret_cast<const char*>(corners), sizeof corners});
    const Object object =
        model(folder, "a.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "scene": 0,
        "nodes": [{"translation": [0, 0, 5], "children": [1]}, {"scale": [2, 3, 1], "mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0.9, 0.5, 0.1, 1], "roughnessFactor": 0.5}}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "a.bin", "byteLength": 36}]})")
            .objects[0];
    EXPECT_TRUE(is_near(world_extent(object).high, {2, 3, 5}));
    const Material& material = object.parts[0].material;
    EXPECT_TRUE(material.type == MaterialType::metal && material.roughness == 0.25);
    EXPECT_TRUE(is_near(material.color.rgb, {0.9, 0.5, 0.1}));
}

TEST(Import, ColladaAndFbxInCentimetresWithZUpStandUprightInMetres) {
    const Scratch folder;
    const Scene collada = model(folder, "a.dae", R"(<?xml version="1.0"?><COLLADA version="1.4.1">
        <asset><unit meter="0.01"/><up_axis>Z_UP</up_axis></asset>
        <library_geometries><geometry id="g"><mesh><source id="p"><float_array id="f" count="9">0 0 0 100 0 0 0 50 200</float_array>
        <technique_common><accessor source="#f" count="3" stride="3"><param name="X" type="float"/><param name="Y" type="float"/>
        <param name="Z" type="float"/></accessor></technique_common></source>
        <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
        <triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles></mesh></geometry></library_geometries>
        <library_visual_scenes><visual_scene id="s"><node id="n"><instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>
        <scene><instance_visual_scene url="#s"/></scene></COLLADA>)");
    const Scene fbx = model(folder, "a.fbx", R"(; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400
}
GlobalSettings: { Properties70: {
    P: "UpAxis", "int", "Integer", "", 2
    P: "FrontAxis", "int", "Integer", "", 1
    P: "FrontAxisSign", "int", "Integer", "", -1
    P: "UnitScaleFactor", "double", "Number", "", 1
} }
Objects: {
    Geometry: 1, "Geometry::g", "Mesh" {
        Vertices: *9 { a: 0,0,0,100,0,0,0,50,200 }
        PolygonVertexIndex: *3 { a: 0,1,-3 }
    }
    Model: 2, "Model::m", "Mesh" { Version: 232
    }
}
Connections: {
    C: "OO", 2, 0
    C: "OO", 1, 2
}
)");
    for (const Scene& scene : {collada, fbx}) {
        EXPECT_TRUE(is_near(world_extent(scene.objects[0]).high, {1, 2, 0}));
        EXPECT_TRUE(is_near(world_extent(scene.objects[0]).low, {0, 0, -0.5}));
    }
}

TEST(Import, RealModelsLoad) {
    if (data_folder().empty()) GTEST_SKIP() << "ECHOLUX_DATA is not set";
    const auto load = [](const std::string& name) { return scene_with("mesh: " + name, data_folder()); };
    const Object obj = load("assimp-wuson/OBJ/WusonOBJ.obj").objects[0];
    for (const char* name : {"assimp-wuson/PLY/Wuson.ply", "assimp-wuson/STL/Wuson.stl"}) {
        const Object other = load(name).objects[0];
        EXPECT_TRUE(is_near(world_extent(other).size(), world_extent(obj).size(), 1e-3)) << name;
        EXPECT_EQ(other.parts[0].material.color.infrared, 0.5) << name;
    }
    const Scene fox = load("fox/Fox.glb");
    EXPECT_TRUE(fox.objects[0].parts[0].material.texture);
    EXPECT_EQ(mentions(fox, "centimetres"), 1);
    EXPECT_EQ(mentions(fox, "animations"), 1);
    EXPECT_EQ(load("cornell-box/CornellBox-Original.obj").objects[0].parts.size(), 8);
    EXPECT_EQ(load_scene(data_folder() / "staircase/scene.xml").objects.size(), 775);
}

Scene mitsuba(const Scratch& folder, const std::string& body) {
    return load_scene(folder.write(
        "scene.XML", R"(<scene version="3.0.0"><default name="res" value="50"/><default name="resx" value="200"/>
<sensor type="perspective"><float name="fov" value="90"/><string name="fov_axis" value="y"/>
<transform name="to_world"><lookat origin="0, -4, 1" target="0, 0, 1" up="0, 0, 1"/></transform>
<film type="hdrfilm"><integer name="width" value="$resx"/><integer name="height" value="$res"/></film></sensor>
)" + body + "</scene>"));
}

TEST(Mitsuba, TheSensorShapesAndInstancesLandInPlace) {
    const Scratch folder;
    folder.write("more.xml",
                 R"(<scene version="3.0.0"><shape type="shapegroup" id="g"><shape type="cube"/></shape></scene>)");
    const Scene scene = mitsuba(
        folder,
        R"(<integrator type="path"><integer name="max_depth" value="3"/></integrator><include filename="more.xml"/>
        <shape type="rectangle"><transform name="to_world"><scale x="2"/><rotate z="1" angle="90"/><translate value="1 0 +5"/></transform></shape>
        <shape type="instance"><ref id="g"/><transform name="to_world"><translate x="7"/></transform></shape>
        <shape type="cylinder"><point name="p1" x="3" y="0" z="0"/><float name="radius" value="0.5"/></shape>)");
    EXPECT_EQ(scene.view.lens.width, 200);
    EXPECT_NEAR(scene.view.lens.fx_px, 25, 1e-9);
    EXPECT_TRUE(is_near(scene.view.world_from_camera.point(Vec3d{1, 2, 3}), {1, -1, -1}));
    EXPECT_TRUE(is_near(scene.up, {0, 0, 1}));
    EXPECT_EQ(scene.limits.max_bounces, 2);
    ASSERT_EQ(scene.objects.size(), 3);
    EXPECT_TRUE(is_near(world_extent(scene.objects[0]).high, {2, 2, 5}));
    EXPECT_TRUE(is_near(world_extent(scene.objects[1]).high, {8, 1, 1}));
    EXPECT_TRUE(is_near(world_extent(scene.objects[2]).high, {3, 0.5, 0.5}));
    EXPECT_TRUE(scene.warnings.empty());
}

TEST(Mitsuba, MaterialsAreConvertedAndTheRestNamedOnce) {
    const Scratch folder;
    const Scene scene = mitsuba(folder, R"(
        <bsdf type="twosided" id="m"><bsdf type="roughconductor"><string name="distribution" value="ggx"/><float name="alpha" value="0.3"/>
            <rgb name="eta" value="1, 3, 1"/><rgb name="k" value="2, 0, 4"/></bsdf></bsdf>
        <shape type="sphere"><ref id="m"/></shape>
        <shape type="disk"><bsdf type="dielectric"><string name="int_ior" value="water"/></bsdf><emitter type="area"><rgb name="radiance" value="7"/></emitter></shape>
        <shape type="cube"><bsdf type="hair"/></shape><shape type="cube"><bsdf type="hair"/><medium type="homogeneous" name="interior"/></shape>
        <shape type="sdfgrid"/>)");
    const auto material = [&](int object) { return scene.objects.at(object).parts[0].material; };
    EXPECT_TRUE(material(0).type == MaterialType::metal && material(0).roughness == 0.3F);
    EXPECT_TRUE(is_near(material(0).color.rgb, {0.5, 0.25, 0.8}));
    EXPECT_NEAR(material(1).refractive_index, 1.333, 1e-3);
    EXPECT_EQ(material(1).emission.y, 7);
    EXPECT_EQ(scene.warnings.size(), 3);
    for (const char* name : {"hair", "interior", "sdfgrid"}) EXPECT_EQ(mentions(scene, name), 1) << name;
}

TEST(Mitsuba, FaultsAreNamedWithTheirLine) {
    const Scratch folder;
    const std::pair<std::string, std::string> cases[] = {
        {R"(<shape type="cube"><ref id="x"/></shape>)", "scene.XML:5: <ref>: nothing before it has the id"},
        {R"(<shape type="$kind"/>)", "scene.XML:5: <shape>: \"$kind\" has no <default>"},
        {R"(<shape type="obj"><string name="filename" value="x.obj"/></shape>)", "x.obj: No such file"},
        {R"(<shape type="sphere"><float name="radius" value="0,5"/></shape>)", "with a decimal point"},
        {R"(<shape type="cube"><transform name="to_world"><scale value="0"/></transform></shape>)", "flattens space"},
        {R"(<shape type="cube"><transform name="to_world"><translate x="0,5"/></transform></shape>)",
         "x needs one number"},
        {R"(<shape type="sphere"><point name="center" value="1.5.2 3"/></shape>)", "expected numbers"},
        {R"(<shape type="cube"><boolean name="flip_normals" value="yes"/></shape>)", "must be true or false"},
        {R"(<include filename="scene.XML"/>)", "nested more than"},
        {"<shape>", "scene.XML:5: not valid XML"},
        {"", "has no shape"}};
    for (const auto& [body, cause] : cases)
        EXPECT_TRUE(is_rejected([&, &text = body] { mitsuba(folder, text); }, cause));
}

}  // namespace
}  // namespace echolux::test
