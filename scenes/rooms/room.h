#pragma once

#include <string>

#include "scenes/rooms/layout.h"

namespace echolux {

struct RoomSettings {
    std::vector<const RoomKind*> kinds;  ///< to draw from; none stands for the usual mix
    std::vector<LibraryModel> models;    ///< replace the parametric pieces of their kinds
    bool moving = false;                 ///< people, flying things and the camera move during each frame
    int frames = 1;                      ///< of each view, along a smooth path
    double frame_interval_s = 0.1;
    /// Of the emitter, for a camera that has none. A bare bulb would light the wall behind it, as no device does.
    double cone_deg = 100;
};

/// A furnished interior, which is a pure function of its settings and key. The settings must outlive it.
class Room {
public:
    Room(const RoomSettings& settings, RandomKey key);

    const RoomKind& kind() const { return *kind_; }
    const Layout& layout() const { return layout_; }
    /// The text of the scene file for one frame of one view. There are as many views as anyone asks for.
    std::string scene_file(int view, int frame = 0) const;

private:
    const RoomSettings& settings_;
    RandomKey key_;
    const RoomKind* kind_;
    Layout layout_;
};

}  // namespace echolux
