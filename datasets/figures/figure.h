#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/image.h"
#include "core/output_file.h"
#include "datasets/figures/colours.h"

namespace echolux {

/// An image of numbers, with a colour bar. Pixels that are NaN are drawn as missing.
struct MapPanel {
    std::string title;
    Image<float> values;  ///< its first plane
    ColourMap colours = ColourMap::sequential;
    std::optional<Limits> limits;  ///< by default all but the outliers, and even about zero for a diverging map
    std::vector<Vec2> marks_px;    ///< dots in the colours of a plot's lines
};

struct PicturePanel {
    std::string title;
    Image<Colour> pixels;
};

struct Series {
    std::string label;             ///< for the legend; may be empty
    std::vector<double> x, y;      ///< a NaN breaks the line
    bool dots = false;             ///< in place of a line
    std::optional<size_t> colour;  ///< an index for `line_colour`; by default the series' own
};

struct Axis {
    std::string label;
    bool logarithmic = false;
    std::optional<Limits> limits;  ///< by default those of the data
};

struct PlotPanel {
    std::string title;
    Axis x, y;
    std::vector<Series> series;
};

using Panel = std::variant<MapPanel, PicturePanel, PlotPanel>;

/// A titled sheet of panels, filled row by row.
struct Figure {
    std::string title;
    int columns = 3;
    int panel_width = 440, panel_height = 340;  ///< in pixels, with titles, axes and colour bars
    std::vector<Panel> panels;

    /// The bytes of a PNG file.
    std::string png() const;
    /// Writes and commits the file.
    void save(OutputFile& output) const;
};

}  // namespace echolux
