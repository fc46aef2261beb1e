#pragma once

#include <optional>

#include "scenes/rooms/floor_plan.h"
#include "scenes/rooms/model_library.h"

namespace echolux {

/// One piece of furniture in its place.
struct Item {
    const FurnitureKind* kind = nullptr;
    const LibraryModel* model = nullptr;  ///< stands in for the parametric piece
    int style = 0;
    Vec3d size_m;
    Block block;  ///< holds it wherever it turns or travels, and shares its centre at time 0
    std::vector<Support> supports;
    std::optional<size_t> rests_on;  ///< an earlier item
    bool is_in_wall = false;
    std::optional<Vec3d> tumble_rad;  ///< how it is turned about its centre, if it flies
    Vec3d velocity_m_s, spin_rad_s;   ///< the spin is about the tumble's axis
};

/// A floor plan and all that is in it. No two items overlap, unless one rests on the other.
struct Layout {
    FloorPlan plan;
    std::vector<Item> items;

    /// Whether a block is inside the room and overlaps no wall, and no item but `except`.
    bool has_room_for(const Block& block, std::optional<size_t> except = {}) const;
    struct Hit {
        double distance_m;
        const Item* item;  ///< null for the shell
    };
    Hit trace(Vec3d origin_m, Vec3d direction) const;
};

/// With `moving_for_s`, people walk and flying things travel, for up to that long either side of time 0.
Layout draw_layout(const RoomKind& kind, std::span<const LibraryModel> library, std::optional<double> moving_for_s,
                   Dice& dice);

}  // namespace echolux
