#include "datasets/augment/plate.h"

namespace echolux {

WarpMap Plate::map_at(double time_s, Filling filling) const {
    WarpMap map = land_surfels(surfels, motion.poses_at(time_s), emitter_m, lens);
    fill_gaps(map, filling);
    return map;
}

Plate::Moved Plate::move(const Signal& signal, int channel, double time_s) const {
    Moved moved{Signal::unset(lens.width, lens.height, signal.planes()), map_at(time_s, Filling::same_light)};
    warp_planes(moved.map, signal, planes_of_channel(camera, channel), moved.signal);
    return moved;
}

}  // namespace echolux
