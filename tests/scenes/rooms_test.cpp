#include "scenes/classes.h"
#include "scenes/rooms/room.h"
#include "tests/scenes/support.h"

namespace echolux::test {
namespace {

Scene scene_of(const Room& room, int view = 0, int frame = 0) {
    return read_scene(Config::parse(room.scene_file(view, frame), "room.yaml"));
}

/// The generated items come after the shell.
std::span<const Object> items_of(const Scene& scene, const Room& room) {
    return std::span(scene.objects).last(room.layout().items.size());
}

/// How far a point is inside an object's box; negative outside.
double depth_in(const Transform& box, Vec3d point_m) {
    double depth_m = HUGE_VAL;
    for (const Vec3d half : {box.x_axis, box.y_axis, box.z_axis})
        depth_m = std::min(depth_m, length(half) - std::abs(dot(point_m - box.origin, normalized(half))));
    return depth_m;
}

/// Whether a level face that looks up lies at that height under or over the point.
bool has_face_at(const Piece& piece, Vec3 point_m) {
    for (const Part& part : piece.parts) {
        const Mesh& mesh = mesh_of(part);
        for (const auto& corners : mesh.triangles) {
            const auto holds = [&](int side) {
                const Vec3 from = mesh.positions_m[corners[side]], to = mesh.positions_m[corners[(side + 1) % 3]];
                return std::abs(from.y - point_m.y) < 1e-4 && cross(to - from, point_m - from).y > -1e-7;
            };
            if (holds(0) && holds(1) && holds(2)) return true;
        }
    }
    return false;
}

TEST(Furniture, EveryPieceStandsOnTheFloorWithinItsSizeAndHasRealSupports) {
    Dice dice(RandomKey(1));
    for (const FurnitureKind& kind : furniture_kinds()) {
        for (int style = 0; style < 12; ++style) {
            SCOPED_TRACE(fmt::format("{} {}", kind.name, style));
            const bool is_usual = style >= 2;
            const Vec3d size_m = is_usual     ? dice.between(kind.smallest_m, kind.largest_m)
                                 : style == 0 ? kind.smallest_m / 2
                                              : kind.largest_m * 3;
            const Piece piece = kind.build(size_m, style);
            const Extent extent = extent_of(piece.parts);
            EXPECT_NEAR(extent.low.y, 0, 1e-5);
            EXPECT_NEAR(extent.high.y, size_m.y, 1e-5);
            EXPECT_LT(std::max(-extent.low.x, extent.high.x), size_m.x / 2 + 1e-5);
            EXPECT_LT(std::max(-extent.low.z, extent.high.z), size_m.z / 2 + 1e-5);
            for (const Part& part : piece.parts) {
                const Mesh& mesh = mesh_of(part);
                EXPECT_TRUE(mesh.normals.size() == mesh.positions_m.size() &&
                            mesh.uvs.size() == mesh.positions_m.size());
            }
            for (const Support& support : is_usual ? piece.supports : std::vector<Support>{}) {
                EXPECT_TRUE(has_face_at(
                    piece, Vec3d{support.x_m.piece(0, 5).high, support.y_m, support.z_m.middle()}.as<float>()));
            }
        }
    }
}

/// Works on the meshes that the scene file gives, and not on the generator's own blocks.
void expect_sound(const Room& room) {
    const Scene scene = scene_of(room);
    const std::vector<Item>& items = room.layout().items;
    const std::span<const Object> objects = items_of(scene, room);
    std::vector<Transform> boxes(scene.objects.size());
    std::ranges::transform(scene.objects, boxes.begin(), &Object::world_from_box);
    const size_t shell = boxes.size() - items.size();
    for (size_t index = 0; index < items.size(); ++index) {
        const Item& item = items[index];
        SCOPED_TRACE(item.kind->name);
        const double bottom_m = world_extent(objects[index]).low.y;
        if (item.rests_on) {
            const Item& host = items[*item.rests_on];
            EXPECT_TRUE(std::ranges::any_of(host.supports, [&](const Support& on) {
                return std::abs(host.block.base_m.y + on.y_m - bottom_m) < 1e-4;
            }));
        } else if (item.block.base_m.y == 0) {
            EXPECT_NEAR(bottom_m, 0, 1e-4);
        }
        for (size_t other = 0; other < boxes.size() && !item.is_in_wall; ++other) {
            const bool is_kin = other >= shell && (other - shell == index || other - shell == item.rests_on ||
                                                   items[other - shell].rests_on == index);
            if (is_kin) continue;
            for (const Vec3 position : mesh_of(objects[index].parts[0]).positions_m) {
                ASSERT_LT(depth_in(boxes[other], objects[index].world_from_object.point(position.as<double>())), 1e-4)
                    << other;
            }
        }
    }
    for (const Transform& box : boxes) EXPECT_LT(depth_in(box, scene.view.world_from_camera.origin), -0.09);
}

TEST(Rooms, ThingsRestOnTheirSupportsAndNeverIntersect) {
    for (const RoomKind& kind : room_kinds()) {
        for (int seed = 0; seed < 4; ++seed) {
            SCOPED_TRACE(fmt::format("{} {}", kind.name, seed));
            const RoomSettings settings{.kinds = {&kind}, .moving = seed == 3};
            expect_sound(Room(settings, RandomKey(seed)));
        }
    }
}

TEST(Rooms, AllHaveThePieceThatNamesThem) {
    constexpr int count = 30;
    for (const auto& [kind, piece] : {std::pair{"living_room", "sofa"},
                                      {"bedroom", "bed"},
                                      {"office", "desk"},
                                      {"kitchen", "counter"},
                                      {"hospital_room", "hospital_bed"}}) {
        const RoomSettings settings{.kinds = {&row_named(room_kinds(), kind)}};
        int furnished = 0;
        for (int seed = 0; seed < count; ++seed) {
            const Room room(settings, RandomKey(seed));
            furnished +=
                std::ranges::count(room.layout().items, piece, [](const Item& item) { return item.kind->name; }) > 0
                    ? 1
                    : 0;
        }
        EXPECT_EQ(furnished, count) << kind;
    }
}

TEST(Rooms, ViewsAreRepeatableDistinctAndAtUsefulRanges) {
    const RoomSettings settings;
    for (int seed = 0; seed < 25; ++seed) {
        const Room room(settings, RandomKey(seed));
        EXPECT_EQ(room.scene_file(1), Room(settings, RandomKey(seed)).scene_file(1));
        const Scene scene = scene_of(room), second = scene_of(room, 1);
        EXPECT_EQ(scene.id, second.id);
        const Transform& pose = scene.view.world_from_camera;
        EXPECT_NE(pose, second.view.world_from_camera);
        int useful = 0;
        for (int ray = 0; ray < 100; ++ray) {
            const int row = ray / 10;
            const double range_m = room.layout()
                                       .trace(pose.origin, pose.direction(scene.view.lens.ray(ray % 10 * 56, row * 47)))
                                       .distance_m;
            useful += range_m > 0.5 && range_m < 8 ? 1 : 0;
        }
        EXPECT_GE(useful, 90) << seed;
        EXPECT_TRUE(!room.kind().has_mounted_camera || pose.origin.y > 1.99);
    }
}

TEST(Rooms, FramesFollowTheMotionThatEachOneStates) {
    const RoomSettings settings{
        .kinds = {&row_named(room_kinds(), "flying_objects")}, .moving = true, .frames = 3, .frame_interval_s = 0.05};
    const Room room(settings, RandomKey(5));
    const Scene now = scene_of(room, 0, 1), next = scene_of(room, 0, 2);
    const auto expect_follows = [](const Motion& motion, const Transform& from, const Transform& to) {
        EXPECT_TRUE(
            is_near((motion.moved_from_placed(0.05) * from).point(Vec3d{1, 1, 1}), to.point(Vec3d{1, 1, 1}), 2e-3));
    };
    expect_follows(now.view.motion, now.view.world_from_camera, next.view.world_from_camera);
    for (size_t index = 0; index < now.objects.size(); ++index) {
        expect_follows(now.objects[index].motion, now.objects[index].world_from_object,
                       next.objects[index].world_from_object);
    }
    EXPECT_NE(geometry_id(now.objects), geometry_id(next.objects));
}

TEST(Rooms, AUsersModelsAreFittedWhateverTheirUnitAndOrigin) {
    const Scratch folder;
    const std::filesystem::path file =
        folder.write("Gran's_Couch.obj",
                     "v 1000 50 0\nv 1200 50 0\nv 1000 135 0\nv 1000 50 90\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    const RoomSettings settings{.kinds = {&row_named(room_kinds(), "living_room")},
                                .models = load_model_library(folder / "", {&file, 1})};
    const Room room(settings, RandomKey(1));
    expect_sound(room);
    const Scene scene = scene_of(room);
    const Object& sofa = *std::ranges::find(scene.objects, nyu40("sofa"), &Object::nyu40_class);
    EXPECT_EQ(mesh_of(sofa.parts[0]).triangles.size(), 4);
    EXPECT_NEAR(world_extent(sofa).high.y, 0.85, 0.2);
}

TEST(Rooms, OnlyWholeWordsSayWhatAModelIs) {
    const Scratch folder;
    for (const char* inner : {"bedroom", "Chairs"}) std::filesystem::create_directory(folder / inner);
    const std::pair<std::string, std::string_view> cases[] = {{"vegetable", "vase"},
                                                              {"knight", "vase"},
                                                              {"clamp", "vase"},
                                                              {"bedroom/teapot", "vase"},
                                                              {"yellow table", "table"},
                                                              {"Chairs/0012", "chair"},
                                                              {"COUCHES", "sofa"},
                                                              {"LEDLampDesk", "table_lamp"},
                                                              {"coffeetable2", "coffee_table"},
                                                              {"nightstand", "night_stand"},
                                                              {"bookshelves", "bookshelf"},
                                                              {"bedside_table", "night_stand"}};
    for (const auto& [name, furniture] : cases) {
        const std::filesystem::path file = folder.write(name + ".obj", "v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n");
        EXPECT_EQ(load_model_library(folder / "", {&file, 1})[0].stands_for, furniture) << name;
    }
}

}  // namespace
}  // namespace echolux::test
