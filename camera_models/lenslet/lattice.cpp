#include "camera_models/lenslet/lattice.h"

#include "camera_models/config_values.h"
#include "core/constants.h"
#include "core/error.h"

namespace echolux {
namespace {

constexpr int least_view_side_px = 4;
constexpr double most_sensor_pixels = 1 << 27;
constexpr std::string_view layouts[] = {"hexagonal", "square"};

std::array<int, 2> sensor_size(const LensletArray& array, int view_width, int view_height) {
    if (std::min(view_width, view_height) < least_view_side_px) {
        reject("views of {}x{} pixels are too small for lenslets; the least is {} a side", view_width, view_height,
               least_view_side_px);
    }
    const auto fills = [&](int views, int sensor) { return std::abs(sensor / array.pitch_px - views) < 1; };
    const auto [width, height] = array.sensor_px.value_or(std::array{0, 0});
    const std::array<int, 2> size =
        fills(view_width, width) && fills(view_height, height)
            ? std::array{width, height}
            : std::array<int, 2>{static_cast<int>(std::lround(view_width * array.pitch_px)),
                                 static_cast<int>(std::lround(view_height * array.pitch_px))};
    if (1.0 * size[0] * size[1] > most_sensor_pixels) {
        reject("views of {}x{} pixels need a sensor of {}x{} at a pitch of {:g}; the limit is {:.0f} million pixels",
               view_width, view_height, size[0], size[1], array.pitch_px, most_sensor_pixels / 1e6);
    }
    return size;
}

}  // namespace

std::vector<Box> cut_into_tiles(int width, int height, int tile_width, int tile_height) {
    const int across = (width + tile_width - 1) / tile_width, down = (height + tile_height - 1) / tile_height;
    std::vector<Box> tiles;
    for (int y = 0; y < down; ++y) {
        for (int x = 0; x < across; ++x)
            tiles.push_back({width * x / across, height * y / down, width * (x + 1) / across, height * (y + 1) / down});
    }
    return tiles;
}

LensletArray LensletArray::from_config(const Config& lenslets) {
    LensletArray array{.hexagonal = lenslets["layout"].choice(layouts) == 0,
                       .pitch_px = lenslets["pitch_px"].number(pitches_px),
                       .rotation_rad = lenslets.number_or("rotation_rad", 0, {-pi / 4, pi / 4}),
                       .row_scale = lenslets.number_or("row_scale", 1, {0.9, 1.1})};
    if (const auto offset = find_unless_none(lenslets, "offset_px")) {
        array.offset_px = {offset->items(2)[0].number({-100, 100}), offset->items(2)[1].number({-100, 100})};
    }
    if (const auto size = find_unless_none(lenslets, "sensor_px")) {
        array.sensor_px = {size->items(2)[0].integer(1, 1 << 16), size->items(2)[1].integer(1, 1 << 16)};
    }
    return array;
}

std::string LensletArray::to_yaml() const {
    return fmt::format(
        "{{layout: {}, pitch_px: {:.7f}, rotation_rad: {:.8f}, row_scale: {:.8f}, offset_px: {}, sensor_px: {}}}",
        layouts[hexagonal ? 0 : 1], pitch_px, rotation_rad, row_scale,
        offset_px ? fmt::format("[{:.4f}, {:.4f}]", offset_px->x, offset_px->y) : "none",
        sensor_px ? fmt::format("[{}, {}]", (*sensor_px)[0], (*sensor_px)[1]) : "none");
}

Lattice::Lattice(const LensletArray& array, int view_width, int view_height)
    : width_(sensor_size(array, view_width, view_height)[0]),
      height_(sensor_size(array, view_width, view_height)[1]),
      hexagonal_(array.hexagonal),
      pitch_px_(array.pitch_px),
      along_(Point{std::cos(array.rotation_rad), std::sin(array.rotation_rad)} * pitch_px_),
      across_(Point{-along_.y, along_.x} * (array.row_scale * (hexagonal_ ? std::numbers::sqrt3 / 2 : 1))) {
    const Point middle = Point{width_ - 1.0, height_ - 1.0} * 0.5;
    // On a whole pixel, so that a square grid of whole pitch needs no interpolation.
    const Point first = middle - Point{view_width - 1.0, view_height - 1.0} * (pitch_px_ / 2);
    first_view_pixel_ = {std::floor(first.x), std::floor(first.y)};
    anchor_ = array.offset_px ? middle + *array.offset_px
                              : sensor_from_view({std::floor(view_width / 2.0), std::floor(view_height / 2.0)});

    // A hexagon's corners are equally far from three lenslets.
    const double top = hexagonal_ ? 0.5 + dot(along_, along_) / (8 * dot(across_, across_)) : 0.5;
    for (const Point corner : {across_ * top, along_ * 0.5 + across_ * (1 - top), along_ * 0.5 - across_ * (1 - top)})
        reach_px_ = {std::max(reach_px_.x, std::abs(corner.x)), std::max(reach_px_.y, std::abs(corner.y))};
}

Point Lattice::coordinates(Point sensor_px) const {
    const Point offset = sensor_px - anchor_;
    return {dot(offset, along_) / dot(along_, along_), dot(offset, across_) / dot(across_, across_)};
}

std::vector<Point> Lattice::centres_between(Point low_px, Point high_px) const {
    const Point corners[] = {coordinates(low_px), coordinates({high_px.x, low_px.y}),
                             coordinates({low_px.x, high_px.y}), coordinates(high_px)};
    const auto [left, right] = std::ranges::minmax(corners, {}, &Point::x);
    const auto [top, bottom] = std::ranges::minmax(corners, {}, &Point::y);
    std::vector<Point> found;
    for (int row = std::floor(top.y); row <= bottom.y; ++row) {
        for (int column = std::floor(left.x); column <= right.x; ++column) {
            const Point at = centre(column, row);
            if (at.x >= low_px.x && at.x < high_px.x && at.y >= low_px.y && at.y < high_px.y) found.push_back(at);
        }
    }
    return found;
}

std::array<Point, 3> Lattice::sides() const {
    const auto halfway = [](Point neighbour) { return neighbour * (1 / dot(neighbour, neighbour)); };
    return {halfway(along_), halfway(across_ + along_ * shift(1)), halfway(across_ - along_ * shift(1))};
}

}  // namespace echolux
