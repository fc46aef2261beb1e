#pragma once

#include <cairo.h>

#include <memory>
#include <string>

#include "core/image.h"
#include "datasets/figures/colours.h"

namespace echolux {

/// A rectangle on the canvas, in its pixels.
struct Area {
    double left, top, width, height;

    double right() const { return left + width; }
    double bottom() const { return top + height; }
};

/// How a text stands at its point: `anchor` 0 starts there, 0.5 is centred on it and 1 ends there.
struct TextStyle {
    double anchor = 0;
    double size = 12;
    bool upwards = false;
    Colour colour{0.1F, 0.1F, 0.1F};
};

/// A white sheet to draw on: the only code that calls Cairo.
class Canvas {
public:
    Canvas(int width, int height);

    void text(const std::string& words, double x, double y, TextStyle style = {});
    double text_width(const std::string& words);
    void fill(Area area, Colour colour, double opacity = 1);
    void outline(Area area);
    /// A point that is not finite breaks the line. Nothing is drawn outside `clip`.
    void line(std::span<const Vec2> points, Colour colour, double width, Area clip);
    void dot(Vec2 centre, double radius, Colour colour);
    /// Stretches the picture over the area.
    void picture(const Image<Colour>& pixels, Area area);

    /// The bytes of a PNG file.
    std::string png() const;

private:
    void use(Colour colour, double opacity = 1);

    std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)> surface_;
    std::unique_ptr<cairo_t, decltype(&cairo_destroy)> pen_;
};

}  // namespace echolux
