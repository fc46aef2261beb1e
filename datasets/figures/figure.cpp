#include "datasets/figures/figure.h"

#include <fmt/core.h>

#include "datasets/figures/canvas.h"

namespace echolux {
namespace {

constexpr double heading_px = 36, title_px = 24, margin_px = 6, colour_bar_px = 70;
constexpr Colour missing_colour{0.45F, 0.45F, 0.45F}, grid_colour{0.88F, 0.88F, 0.88F}, white{1, 1, 1};

/// Round values within the limits, at steps of 1, 2 or 5 times a power of ten.
std::vector<double> round_values(Limits limits, double smallest_step = 0) {
    const double rough = std::max((limits.high - limits.low) / 7, smallest_step);
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    const double step = decade * (rough > 5 * decade ? 10 : rough > 2 * decade ? 5 : rough > decade ? 2 : 1);
    const double first = std::ceil(limits.low / step - 1e-6);
    std::vector<double> values;
    for (int i = 0; i < 10 && (first + i) * step <= limits.high + 1e-6 * step; ++i) {
        values.push_back((first + i) * step + 0.0);  // the sum turns -0 into 0
    }
    return values;
}

std::string tick_label(double value) { return fmt::format("{:.5g}", value); }

/// The largest area of the image's proportions at the top left of `room`.
template <typename T>
Area fit(const Image<T>& image, Area room) {
    const double scale = std::min(room.width / image.width(), room.height / image.height());
    return {room.left, room.top, std::ceil(scale * image.width()), std::ceil(scale * image.height())};
}

void draw_colour_bar(Canvas& canvas, ColourMap colours, Limits limits, Area area) {
    Image<Colour> ramp(1, 256);
    for (int row = 0; row < ramp.height(); ++row) ramp[row] = colour_at(colours, 1 - row / 255.0);
    canvas.picture(ramp, area);
    canvas.outline(area);
    for (const double value : round_values(limits)) {
        const double y = area.bottom() - limits.fraction(value) * area.height;
        canvas.fill({area.right(), y - 0.5, 3, 1}, {});
        canvas.text(tick_label(value), area.right() + 5, y, {.size = 11});
    }
}

void draw(Canvas& canvas, const PicturePanel& panel, Area room) {
    canvas.picture(panel.pixels, fit(panel.pixels, room));
}

void draw(Canvas& canvas, const MapPanel& panel, Area room) {
    Limits limits = panel.limits ? *panel.limits : robust_limits(panel.values.plane(0));
    if (!panel.limits && panel.colours == ColourMap::diverging) limits = even_about_zero(limits);
    Image<Colour> pixels(panel.values.width(), panel.values.height());
    std::ranges::transform(panel.values.plane(0), pixels.values().begin(), [&](float value) {
        return std::isnan(value) ? missing_colour : colour_at(panel.colours, limits.fraction(value));
    });
    const Area area = fit(pixels, {room.left, room.top, room.width - colour_bar_px, room.height});
    canvas.picture(pixels, area);
    draw_colour_bar(canvas, panel.colours, limits, {area.right() + 8, area.top + 1, 10, area.height - 2});
    for (size_t index = 0; index < panel.marks_px.size(); ++index) {
        const Vec2 centre(area.left + (panel.marks_px[index].x + 0.5) * area.width / pixels.width(),
                          area.top + (panel.marks_px[index].y + 0.5) * area.height / pixels.height());
        canvas.dot(centre, 6, white);
        canvas.dot(centre, 4.5, line_colour(index));
    }
}

/// Places values along one axis of a plot.
class Scale {
public:
    Scale(const Axis& axis, const std::vector<Series>& all, std::vector<double> Series::* coordinate)
        : logarithmic_(axis.logarithmic) {
        if (axis.limits) {
            limits_ = {warp(axis.limits->low), warp(axis.limits->high)};
            return;
        }
        std::vector<float> values;
        for (const Series& series : all) {
            for (const double value : series.*coordinate) values.push_back(warp(value));
        }
        const Limits data = robust_limits(values, 0);
        const double margin = 0.03 * (data.high - data.low);
        limits_ = {data.low - margin, data.high + margin};
    }

    double fraction(double value) const { return limits_.fraction(warp(value)); }

    std::vector<double> ticks() const {
        if (!logarithmic_) return round_values(limits_);
        if (limits_.high - limits_.low < 1.5) return round_values({unwarp(limits_.low), unwarp(limits_.high)});
        std::vector<double> values = round_values(limits_, 1);
        std::ranges::transform(values, values.begin(), unwarp);
        return values;
    }

private:
    double warp(double value) const { return logarithmic_ ? std::log10(value) : value; }
    static double unwarp(double exponent) { return std::pow(10, exponent); }

    bool logarithmic_;
    Limits limits_;
};

Colour colour_of(const PlotPanel& panel, size_t index) {
    return line_colour(panel.series[index].colour.value_or(index));
}

void draw_legend(Canvas& canvas, const PlotPanel& panel, Area area) {
    constexpr double row_px = 15, swatch_px = 22;
    double width = 0, y = area.top + 4;
    for (const Series& series : panel.series) width = std::max(width, canvas.text_width(series.label));
    const double left = area.right() - width - swatch_px - 8;
    for (size_t index = 0; index < panel.series.size(); ++index) {
        if (panel.series[index].label.empty()) continue;
        canvas.fill({left - 2, y, width + swatch_px + 6, row_px}, white, 0.8);
        canvas.fill({left, y + 6, panel.series[index].dots ? 4 : swatch_px - 6, 3}, colour_of(panel, index));
        canvas.text(panel.series[index].label, left + swatch_px, y + row_px / 2);
        y += row_px;
    }
}

void draw(Canvas& canvas, const PlotPanel& panel, Area room) {
    const Area area{room.left + 62, room.top + 1, room.width - 72, room.height - 40};
    const Scale across(panel.x, panel.series, &Series::x), up(panel.y, panel.series, &Series::y);
    const auto x_of = [&](double value) { return area.left + across.fraction(value) * area.width; };
    const auto y_of = [&](double value) { return area.bottom() - up.fraction(value) * area.height; };
    for (const double value : across.ticks()) {
        canvas.fill({std::floor(x_of(value)), area.top, 1, area.height}, grid_colour);
        canvas.text(tick_label(value), x_of(value), area.bottom() + 11, {.anchor = 0.5, .size = 11});
    }
    for (const double value : up.ticks()) {
        canvas.fill({area.left, std::floor(y_of(value)), area.width, 1}, grid_colour);
        canvas.text(tick_label(value), area.left - 4, y_of(value), {.anchor = 1, .size = 11});
    }
    canvas.text(panel.x.label, area.left + area.width / 2, area.bottom() + 28, {.anchor = 0.5});
    canvas.text(panel.y.label, room.left + 6, area.top + area.height / 2, {.anchor = 0.5, .upwards = true});

    for (size_t index = 0; index < panel.series.size(); ++index) {
        const Series& series = panel.series[index];
        std::vector<Vec2> points;
        for (size_t i = 0; i < series.x.size(); ++i) {
            const Vec2 point = points.emplace_back(x_of(series.x[i]), y_of(series.y.at(i)));
            const bool inside =
                point.x >= area.left && point.x <= area.right() && point.y >= area.top && point.y <= area.bottom();
            if (series.dots && inside) canvas.dot(point, 2, colour_of(panel, index));
        }
        if (!series.dots) canvas.line(points, colour_of(panel, index), 1.5, area);
    }
    draw_legend(canvas, panel, area);
    canvas.outline(area);
}

}  // namespace

std::string Figure::png() const {
    const int count = static_cast<int>(panels.size()), rows = (count + columns - 1) / columns;
    Canvas canvas(std::clamp(count, 1, columns) * panel_width + 2 * margin_px, rows * panel_height + heading_px);
    canvas.text(title, 2 * margin_px, heading_px / 2, {.size = 16});
    for (int index = 0; index < count; ++index) {
        const int row = index / columns, column = index % columns;
        const Area room{2 * margin_px + column * panel_width, heading_px + title_px + row * panel_height,
                        panel_width - 2 * margin_px, panel_height - title_px - margin_px};
        const auto draw_titled = [&](const auto& panel) {
            canvas.text(panel.title, room.left, room.top - title_px / 2, {.size = 13});
            draw(canvas, panel, room);
        };
        std::visit(draw_titled, panels[index]);
    }
    return canvas.png();
}

void Figure::save(OutputFile& output) const { output.write(png()); }

}  // namespace echolux
