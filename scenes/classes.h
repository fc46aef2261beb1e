#pragma once

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string_view>

namespace echolux {

/// The NYU-40 classes, each at its own number.
inline constexpr std::string_view nyu40_classes[] = {
    "void",       "wall",    "floor",       "cabinet",        "bed",
    "chair",      "sofa",    "table",       "door",           "window",
    "bookshelf",  "picture", "counter",     "blinds",         "desk",
    "shelves",    "curtain", "dresser",     "pillow",         "mirror",
    "floor_mat",  "clothes", "ceiling",     "books",          "refrigerator",
    "television", "paper",   "towel",       "shower_curtain", "box",
    "whiteboard", "person",  "night_stand", "toilet",         "sink",
    "lamp",       "bathtub", "bag",         "otherstructure", "otherfurniture",
    "otherprop"};

consteval uint8_t nyu40(std::string_view name) {
    const auto* found = std::ranges::find(nyu40_classes, name);
    if (found == std::end(nyu40_classes)) throw std::logic_error("not an NYU-40 class");
    return found - std::begin(nyu40_classes);
}

}  // namespace echolux
