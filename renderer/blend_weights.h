#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "core/geometry.h"

namespace echolux {

inline constexpr int max_blended = 8;

/// Where a probe stands relative to a patch, in probe spacings: its place, its normal and its glossy lobe's axis.
struct ProbeOffset {
    Vec3 place, normal, axis;

    friend float dot(const ProbeOffset& a, const ProbeOffset& b) {
        return dot(a.place, b.place) + dot(a.normal, b.normal) + dot(a.axis, b.axis);
    }
};

/// Weights, none negative and summing to Links::whole, for the least expected error in a blend of probes. Light that
/// changes linearly errs by the weighted mean offset, while noise and curvature add up as each weight squared.
std::array<uint8_t, max_blended> blend_weights(std::span<const ProbeOffset> offsets);

}  // namespace echolux
