#include "datasets/augment/motion_labels.h"
#include "datasets/samples/fields.h"
#include "datasets/samples/tof_take.h"

namespace echolux {
namespace {

TofTake& take(Draft& draft) { return take_of<TofTake>(draft); }

Array raw_direct(TofTake& take, bool noisy) { return take.expose(*take.tableau().direct_light(), noisy); }

Array channel_flow(Draft& draft) {
    return Array::of_planes(take(draft).framing().apply_to_flow(channel_flow_px(take(draft).tableau())));
}

Array uncovered(Draft& draft) {
    return Array::of_planes(take(draft).framing().apply<uint8_t>(disoccluded(take(draft).tableau()).values()));
}

Array moving(Draft& draft) {
    return Array::of_image(take(draft).framing().apply<uint8_t>(moving_pixels(take(draft).tableau()).values()));
}

constexpr Field fields[] = {
    {"raw", "K,H,W", raw_unit, "What the camera outputs: multipath, motion and noise",
     [](Draft& draft) { return take(draft).raw(); }, Needs::tof_signal},
    {"raw_clean", "K,H,W", raw_unit, "`raw` before noise, clipping and quantisation",
     [](Draft& draft) { return take(draft).raw_clean(); }, Needs::tof_signal},
    {"raw_direct", "K,H,W", raw_unit, "Direct light only, at the reference instant, without noise",
     [](Draft& draft) { return raw_direct(take(draft), false); }, Needs::tof_signal, Reads::direct},
    {"raw_direct_noisy", "K,H,W", raw_unit, "`raw_direct` through the sensor",
     [](Draft& draft) { return raw_direct(take(draft), true); }, Needs::tof_signal, Reads::direct},
    {"raw_aligned", "K,H,W", raw_unit, "`raw` with every channel taken at the reference instant",
     [](Draft& draft) { return take(draft).expose(*take(draft).tableau().light(), true); }, Needs::tof_signal},
    {"decoded_z_m", "H,W", "m", "The camera's classical decoder on `raw`; 0 where it gives up",
     [](Draft& draft) { return take(draft).decoded_z_m(); }, Needs::tof_signal},
    {"channel_flow_px", "K,H,W,2", "px",
     "x and y from a pixel to where the point that it sees in this channel is at the reference instant", channel_flow,
     Needs::tof_signal},
    {"disoccluded", "K,H,W", "mask", "Motion augmentation uncovered a surface here, and made up its light", uncovered,
     Needs::tof_signal},
    {"moving", "H,W", "mask", "In some channel, what the pixel sees has moved by over 0.25 px or 2 mm of range", moving,
     Needs::tof_signal},
};

}  // namespace

std::span<const Field> tof_fields() { return fields; }

}  // namespace echolux
