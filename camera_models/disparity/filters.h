#pragma once

namespace echolux {

inline constexpr int max_filter_radius_px = 20;

}  // namespace echolux
