#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "scenes/draw.h"
#include "scenes/scene.h"

namespace echolux {

class Workshop;

/// A level area of a piece on which other things can stand, in the piece's own frame.
struct Support {
    Span x_m, z_m;
    double y_m = 0;
    double headroom_m = HUGE_VAL;
};

/// It stands on y = 0, faces +z, and stays within its size about the y axis.
struct Piece {
    std::vector<Part> parts;
    std::vector<Support> supports;
};

/// A parametric piece of furniture, a fitting, a prop or a person.
struct FurnitureKind {
    std::string_view name;
    uint8_t nyu40_class;
    void (*make)(Workshop&);
    Vec3d smallest_m, largest_m;  ///< usual width, height and depth
    /// The finishes that its main material may have. One that is listed twice is twice as likely.
    std::initializer_list<std::string_view> main_finishes;

    /// `style` decides proportions, details and materials. `main` stands in for the main material.
    Piece build(Vec3d size_m, int style, const std::optional<Material>& main = {}) const;
};

std::span<const FurnitureKind> furniture_kinds();

}  // namespace echolux
