#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/config.h"

namespace echolux {

/// A place on the sensor or in a view. A float would round a large sensor's by 1/2000 pixel.
struct Point {
    double x = 0, y = 0;

    friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
    friend Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
    friend Point operator*(Point a, double scale) { return {a.x * scale, a.y * scale}; }
    friend double dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }
};

/// The `lenslets` block of a camera file: where the micro-images lie on the sensor.
struct LensletArray {
    static LensletArray from_config(const Config& lenslets);
    std::string to_yaml() const;

    static constexpr Bounds pitches_px{3, 40};

    bool hexagonal = true;  ///< rows run along x, and every other one is shifted by half a pitch
    double pitch_px = 0;
    double rotation_rad = 0;  ///< from x towards y
    double row_scale = 1;     ///< the rows' spacing, over a regular grid's
    /// From the sensor's middle to the centre of one micro-image. Without it, one lies on a pixel of the views.
    std::optional<Point> offset_px;
    /// A real device's width and height, which hold for views of the size that fills it.
    std::optional<std::array<int, 2>> sensor_px;
};

/// Whole pixels or lenslets, from the first to before the last.
struct Box {
    int left = 0, top = 0, right = 0, bottom = 0;

    int width() const { return right - left; }
    int height() const { return bottom - top; }
};

/// Tiles of about that size which cover an image.
std::vector<Box> cut_into_tiles(int width, int height, int tile_width, int tile_height);

/// An array laid over the sensor for views of one size. A pixel of the views is one pitch wide and high.
class Lattice {
public:
    /// Throws an InputError if the views are too small or the sensor would be too large.
    Lattice(const LensletArray& array, int view_width, int view_height);

    int width() const { return width_; }
    int height() const { return height_; }
    double pitch_px() const { return pitch_px_; }

    /// Lenslet (0, 0) is near the sensor's middle.
    Point centre(int column, int row) const { return anchor_ + along_ * (column + shift(row)) + across_ * row; }
    /// How many pitches a row is shifted along itself.
    double shift(int row) const { return hexagonal_ && row % 2 != 0 ? 0.5 : 0; }
    /// A place on the sensor as a fractional column, before the shift, and row.
    Point coordinates(Point sensor_px) const;
    /// Every centre between these corners, row by row.
    std::vector<Point> centres_between(Point low_px, Point high_px) const;
    std::vector<Point> centres() const { return centres_between({-0.5, -0.5}, {width_ - 0.5, height_ - 0.5}); }

    /// A pixel lies under the nearest lenslet: its offset from the centre, times each of these, is within ±1/2.
    std::array<Point, 3> sides() const;
    /// How far a micro-image extends from its centre, along x and y.
    Point reach_px() const { return reach_px_; }

    Point view_from_sensor(Point sensor_px) const {
        return {(sensor_px.x - first_view_pixel_.x) / pitch_px_, (sensor_px.y - first_view_pixel_.y) / pitch_px_};
    }
    Point sensor_from_view(Point view_px) const { return first_view_pixel_ + view_px * pitch_px_; }

private:
    int width_, height_;
    bool hexagonal_;
    double pitch_px_;
    Point along_, across_, first_view_pixel_, anchor_, reach_px_;
};

}  // namespace echolux
