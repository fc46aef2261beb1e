#pragma once

#include <string>

#include "scenes/rooms/viewpoints.h"

namespace echolux {

// A generated room exists only as the text of a scene file, so the file that a user gets is what was rendered.

/// The floor, ceiling, walls and skirting as items of `objects`, in finishes that are drawn here.
std::string shell_text(const RoomKind& kind, const FloorPlan& plan, Dice& dice);

/// One item of `objects`, where it is at that time.
std::string item_text(const Item& item, double time_s);

std::string view_text(const CameraPath& path, double time_s, bool moving);

}  // namespace echolux
