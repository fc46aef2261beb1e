#include "scenes/rooms/room_kinds.h"

namespace echolux {
namespace {

using enum Place;
using enum RoomKind::Plan;
using Rules = std::vector<Rule>;

Rules join(std::initializer_list<Rules> groups) {
    Rules all;
    for (const Rules& group : groups) all.insert(all.end(), group.begin(), group.end());
    return all;
}

std::vector<RoomKind> make_table() {
    // clang-format off
    const Rules lounge{
        {"sofa", 1, 1, by_wall},
        {"rug", 0, 3, before, "sofa", {0.05, 0.2}},
        {"coffee_table", 1, 1, on, "rug"},
        {"coffee_table", 1, 1, before, "sofa", {0.3, 0.5}},
        {"low_cabinet", 1, 1, opposite, "sofa"},
        {"television", 1, 1, on, "low_cabinet"},
        {"side_table", 0, 1, beside, "sofa"},
        {"table_lamp", 0, 1, on, "side_table"},
        {"cushion", 0, 3, on, "sofa"},
        {"picture", 0, 2, above, "sofa", {0.3, 0.55}},
        {"armchair", 1, 2, by_wall},
        {"floor_lamp", 0, 2, by_wall}};
    const Rules sleeping{
        {"bed", 1, 1, by_wall},
        {"pillow", 2, 3, on, "bed"},
        {"night_stand", 1, 2, beside, "bed"},
        {"table_lamp", 0, 2, on, "night_stand"},
        {"picture", 0, 1, above, "bed", {0.2, 0.4}},
        {"wardrobe", 1, 1, by_wall},
        {"dresser", 0, 2, by_wall},
        {"mirror", 0, 1, above, "dresser", {0.1, 0.3}},
        {"rug", 0, 1, before, "bed", {0.02, 0.1}},
        {"desk", -1, 1, by_wall},
        {"chair", 1, 1, before, "desk", {0.02, 0.2}}};
    const Rules working{
        {"desk", 2, 4, by_wall},
        {"office_chair", 1, 1, before, "desk", {0.02, 0.35}},
        {"monitor", 1, 2, on, "desk"},
        {"paper", 0, 3, strewn, "desk"},
        {"whiteboard", 0, 2, hung, {}, {0.9, 1.1}},
        {"cabinet", 1, 2, by_wall},
        {"bin", 1, 2, by_wall}};
    const Rules cooking{
        {"counter", 1, 1, by_wall},
        {"refrigerator", 1, 1, beside, "counter"},
        {"counter", 0, 2, by_wall},
        {"wall_cabinet", 1, 2, above, "counter", {0.5, 0.56}},
        {"bottle", 1, 3, strewn, "counter"},
        {"bowl", 0, 2, strewn, "counter"},
        {"stool", 0, 2, anywhere},
        {"bin", 0, 1, by_wall}};
    const Rules dining{
        {"chair", 2, 4, around, "table", {0.02, 0.15}},
        {"pendant_lamp", 1, 1, overhead, "table"}};
    const Rules ward{
        {"hospital_bed", 1, 2, by_wall},
        {"patient", 0, 3, on, "hospital_bed"},
        {"pillow", 1, 1, on, "hospital_bed"},
        {"night_stand", 1, 1, beside, "hospital_bed"},
        {"drip_stand", 1, 1, beside, "hospital_bed"},
        {"monitor", 0, 1, on, "night_stand"},
        {"chair", 1, 2, by_wall},
        {"cabinet", 1, 1, by_wall},
        {"wardrobe", 0, 1, by_wall},
        {"bin", 1, 1, by_wall},
        {"person", 0, 2, anywhere}};
    const Rules passage{
        {"cabinet", 0, 2, by_wall},
        {"chair", 0, 3, by_wall},
        {"picture", 1, 4, hung, {}, {1.2, 1.45}},
        {"carton", 0, 2, by_wall},
        {"person", 0, 2, anywhere}};
    const Rules shelving{
        {"bookshelf", 0, 2, by_wall},
        {"books", 4, 10, on, "bookshelf"},
        {"wall_shelf", 0, 2, hung, {}, {1.2, 1.6}}};
    const Rules decor{
        {"plant", 0, 2, by_wall},
        {"picture", 1, 3, hung, {}, {1.15, 1.5}},
        {"mirror", -2, 1, hung, {}, {0.8, 1.1}},
        {"person", -2, 1, anywhere},
        {"bag", -1, 1, anywhere},
        {"carton", -2, 2, by_wall}};
    const Rules clutter{
        {"vase", 0, 3, strewn}, {"small_plant", 0, 3, strewn}, {"books", 0, 2, strewn}, {"small_box", 1, 4, strewn},
        {"bowl", 0, 2, strewn}, {"cup", 1, 4, strewn}, {"bottle", 0, 3, strewn}};
    const Rules airborne{
        {"chair", 2, 5, flying}, {"office_chair", 0, 2, flying}, {"coffee_table", 1, 2, flying},
        {"stool", 1, 3, flying}, {"carton", 2, 6, flying}, {"bin", 1, 3, flying}, {"plant", 0, 2, flying},
        {"bag", 1, 4, flying}, {"vase", 2, 6, flying}, {"pillow", 1, 4, flying}, {"monitor", 0, 3, flying}};

    const std::vector<std::string_view> homely{"floorboards", "floorboards", "parquet", "carpet"};
    const std::vector<std::string_view> hard{"tiles", "linoleum", "floorboards"};
    const std::vector<std::string_view> mixed{"carpet", "carpet", "linoleum", "floorboards", "tiles"};
    return {
        {"living_room", 5, dwelling, {4, 6}, {3.6, 5}, 2, 3, homely,
         join({lounge, {{"table", -1, 1, anywhere}, {"cabinet", 0, 1, by_wall}}, dining, shelving, decor, clutter}),
         "sofa"},
        {"bedroom", 4, dwelling, {3.5, 5}, {3.3, 4.4}, 1, 2, homely, join({sleeping, shelving, decor, clutter}), "bed"},
        {"office", 3, dwelling, {3.6, 6.2}, {3.2, 5}, 1, 3, mixed,
         join({working, {{"table", -1, 1, anywhere}}, dining, shelving, decor, clutter}), "desk"},
        {"kitchen", 3, dwelling, {4, 5.4}, {3.6, 4.6}, 2, 2, hard,
         join({{{"table", 1, 1, anywhere}}, dining, cooking, decor, clutter}), "counter"},
        {"corridor", 2, dwelling, {6, 11}, {1.6, 2.4}, 5, 1, mixed, join({passage, decor, clutter})},
        {"hospital_room", 1, dwelling, {4, 5.5}, {3.6, 4.6}, 2, 2, {"linoleum"},
         join({ward, clutter}), "hospital_bed", true},
        {"corner", 1, wedge, {4, 6}, {4, 6}, 0, 0, mixed, {{"carton", 0, 3, by_wall}, {"chair", -1, 1, by_wall}}},
        {"flying_objects", 1, bare, {4.5, 6.5}, {4.5, 6}, 0, 0, mixed, airborne},
    };
    // clang-format on
}

}  // namespace

std::span<const RoomKind> room_kinds() {
    static const std::vector<RoomKind> table = make_table();
    return table;
}

}  // namespace echolux
