#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "scenes/draw.h"

namespace echolux {

enum class Place {
    by_wall,   ///< on the floor, with its back to a wall and room in front
    anywhere,  ///< on the floor
    hung,      ///< on a wall, with its underside at `distance_m`
    overhead,  ///< under the ceiling; over the anchor if there is one
    flying,    ///< in the air, at any angle
    before,    ///< facing the anchor's front, `distance_m` away
    beside,    ///< at the anchor's sides, level with its back
    around,    ///< facing the anchor from its long sides
    above,     ///< on the anchor's wall, `distance_m` over it
    opposite,  ///< by the wall that the anchor faces
    on,        ///< squarely on one of the anchor's supports
    strewn,    ///< at any angle on a support of the anchor, or of any table or shelf
};

/// Asks for some pieces of one kind, for each anchor that the room has. Pieces that find no place are left out.
struct Rule {
    std::string_view furniture;
    int fewest, most;  ///< a count drawn below 1 means none
    Place place;
    std::string_view anchor;
    Span distance_m;
};

struct RoomKind {
    enum class Plan { dwelling, bare, wedge };

    std::string_view name;
    int weight;  ///< how often it is drawn, against the others
    Plan plan;
    Span width_m, depth_m;
    int most_doors, most_windows;
    std::vector<std::string_view> floors;  ///< finishes
    std::vector<Rule> rules;
    std::string_view centrepiece;     ///< a layout that has no place for it is drawn again
    bool has_mounted_camera = false;  ///< high on a wall, watching the centrepiece; otherwise it is carried
};

std::span<const RoomKind> room_kinds();

}  // namespace echolux
