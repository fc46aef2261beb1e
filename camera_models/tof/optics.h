#pragma once

#include "camera_models/tof/signal.h"

namespace echolux {

bool spreads_light(const Settings& settings);

/// The lens's blur, and then the light that it scatters, on the listed planes.
void spread_light(const Settings& settings, std::span<const int> planes, Signal& signal);

/// A thin lens's blur, which grows as a surface leaves the plane of focus.
void defocus(const Camera& camera, const Light& light, const Lens& lens, Signal& signal);

}  // namespace echolux
