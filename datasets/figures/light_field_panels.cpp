#include "datasets/figures/light_field_panels.h"

#include <fmt/core.h>

#include <numeric>

namespace echolux {
namespace {

constexpr int thumbnail_px = 96, close_up_px = 72;

Colour shown(const float* rgb) {
    return {srgb_from_linear(rgb[0]), srgb_from_linear(rgb[1]), srgb_from_linear(rgb[2])};
}

Colour shown(ViewsRef views, int view, int x, int y) {
    return shown(&views.view(view)[3 * (static_cast<size_t>(y) * views.width + x)]);
}

template <typename Value>
auto painted(int width, int height, Value value) {
    auto image = Image<decltype(value(0, 0))>::unset(width, height);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) image.at(x, y) = value(x, y);
    }
    return image;
}

Image<Colour> view_grid(ViewsRef views) {
    const int stride = 1 + std::max(views.width, views.height) / thumbnail_px;
    const int width = 1 + (views.width + stride - 1) / stride, height = 1 + (views.height + stride - 1) / stride;
    return painted(width * views.grid.columns, height * views.grid.rows, [&](int x, int y) {
        if (x % width == width - 1 || y % height == height - 1) return Colour{1, 1, 1};
        return shown(views, y / height * views.grid.columns + x / width, x % width * stride, y % height * stride);
    });
}

/// Strips for a quarter, a half and three quarters of the way across. In each, a line of one view follows the last's.
template <typename Pixel>
Image<Colour> epipolar_strips(int length, int breadth, int views, Pixel pixel) {
    const int thickness = std::max(1, length / (5 * (views + 1)));
    return painted(length, 3 * (views + 1) * thickness, [&](int along, int y) {
        const int strip = y / thickness / (views + 1), view = y / thickness % (views + 1);
        return view == views ? Colour{1, 1, 1} : pixel(view, along, breadth * (strip + 1) / 4);
    });
}

}  // namespace

Image<Colour> shown_picture(std::span<const float> rgb, int width) {
    return painted(width, rgb.size() / 3 / width, [&](size_t x, size_t y) { return shown(&rgb[3 * (y * width + x)]); });
}

std::vector<Panel> view_panels(const std::string& name, ViewsRef views) {
    const int rows = views.grid.rows, columns = views.grid.columns;
    const auto of_a_row = [&](int column, int x, int y) { return shown(views, rows / 2 * columns + column, x, y); };
    const auto of_a_column = [&](int row, int y, int x) { return shown(views, row * columns + columns / 2, x, y); };
    return {
        PicturePanel{name + ", centre", shown_picture(views.view(views.grid.centre()), views.width)},
        PicturePanel{fmt::format("{}, all {}x{}", name, rows, columns), view_grid(views)},
        PicturePanel{"epipolar images of three rows", epipolar_strips(views.width, views.height, columns, of_a_row)},
        PicturePanel{"epipolar images of three columns",
                     epipolar_strips(views.height, views.width, rows, of_a_column)}};
}

std::vector<Panel> lenslet_panels(const Image<float>& raw, const std::string& unit) {
    const int side = std::min({close_up_px, raw.width(), raw.height()});
    const auto close_up = [&](int left, int top) {
        return painted(side, side, [&](int x, int y) { return raw.at(left + x, top + y); });
    };
    // Blocks of many lenslets are averaged, or their pattern would beat against the screen's.
    const int block = 1 + std::max(raw.width(), raw.height()) / 400;
    const Image<float> whole = painted(raw.width() / block, std::max(1, raw.height() / block), [&](int x, int y) {
        float sum = 0;
        for (int row = y * block; row < std::min((y + 1) * block, raw.height()); ++row)
            sum = std::accumulate(raw.row(row) + x * block, raw.row(row) + (x + 1) * block, sum);
        return sum / block / std::min(block, raw.height());
    });
    return {MapPanel{fmt::format("lenslet image, {}x{} ({})", raw.width(), raw.height(), unit), whole, ColourMap::grey},
            MapPanel{"its middle", close_up((raw.width() - side) / 2, (raw.height() - side) / 2), ColourMap::grey},
            MapPanel{"its top left corner", close_up(0, 0), ColourMap::grey}};
}

}  // namespace echolux
