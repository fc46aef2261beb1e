#include "camera_models/lenslet/vignetting.h"

#include <fmt/core.h>

#include "camera_models/config_values.h"
#include "camera_models/files/camera_file.h"
#include "core/constants.h"

namespace echolux {
namespace {

/// Lengths are in pitches.
struct Model {
    double dome_radius, aperture_radius, edge_width, barrel_radius, barrel_shift, corner_gain;

    double inside(double radius, Point offset) const {
        const double t = std::clamp(0.5 + (radius - std::sqrt(dot(offset, offset))) / edge_width, 0.0, 1.0);
        return t * t * (3 - 2 * t);
    }

    /// `field` is 0 in the middle of the sensor and of length 1 in its corners.
    double gain(Point offset, Point field) const {
        const double cosine_to_the_fourth = 1 / square(1 + dot(field, field) * (1 / std::sqrt(corner_gain) - 1));
        const double dome = 1 / (1 + dot(offset, offset) / square(dome_radius));
        // Seen from off the axis, the barrel's opening slides across the aperture and leaves a cat's eye.
        return cosine_to_the_fourth * dome * inside(aperture_radius, offset) *
               inside(barrel_radius, offset + field * barrel_shift);
    }
};

Vignetting tabulate(const Model& model) {
    constexpr int zones = 13, side = 33;
    const auto spread = [](int x, int y, int count) {
        return Point{2.0 * x / (count - 1) - 1, 2.0 * y / (count - 1) - 1};
    };
    Vignetting maps{zones, zones, Image<float>::unset(side, side, zones * zones)};
    for (int zone = 0; zone < maps.gain.planes(); ++zone) {
        const Point field = spread(zone % zones, zone / zones, zones) * (1 / std::numbers::sqrt2);
        for (int y = 0; y < side; ++y) {
            for (int x = 0; x < side; ++x)
                maps.gain.at(x, y, zone) = model.gain(spread(x, y, side) * Vignetting::reach, field);
        }
    }
    return maps;
}

Vignetting read_maps(const Config& zones, const Config& stored) {
    Vignetting maps{zones.items(2)[0].integer(1, 64), zones.items(2)[1].integer(1, 64)};
    const Image<float> stack = read_pixel_map(stored, {0, 10});
    const int side = stack.width(), count = maps.zones_x * maps.zones_y;
    if (side < 2 || side > Vignetting::most_samples || stack.height() != side * count) {
        stored.fail(
            fmt::format("expected {} square micro-images of 2 to 65 samples a side, one below the other", count));
    }
    maps.gain = Image<float>::unset(side, side, count);
    std::ranges::copy(stack.values(), maps.gain.row(0));
    return maps;
}

Vignetting::Corners corners_of(Point place, int columns, int rows) {
    const double x = std::clamp(place.x, 0.0, columns - 1.0), y = std::clamp(place.y, 0.0, rows - 1.0);
    const int left = x, top = y, right = std::min(left + 1, columns - 1), bottom = std::min(top + 1, rows - 1);
    const float s = x - left, t = y - top;
    return {{top * columns + left, top * columns + right, bottom * columns + left, bottom * columns + right},
            {(1 - s) * (1 - t), s * (1 - t), (1 - s) * t, s * t}};
}

}  // namespace

Vignetting::Corners Vignetting::zones_at(const Lattice& lattice, Point centre_px) const {
    return corners_of(
        {centre_px.x / (lattice.width() - 1) * (zones_x - 1), centre_px.y / (lattice.height() - 1) * (zones_y - 1)},
        zones_x, zones_y);
}

Vignetting::Corners Vignetting::samples_at(const Lattice& lattice, Point offset_px) const {
    const double middle = (gain.width() - 1) / 2.0;
    return corners_of(offset_px * samples_per_px(lattice) + Point{middle, middle}, gain.width(), gain.height());
}

Vignetting Vignetting::from_config(const Config& vignetting) {
    if (const auto maps = find_unless_none(vignetting, "maps")) return read_maps(vignetting["zones"], *maps);
    const auto radius = [&](std::string_view key) {
        const auto value = find_unless_none(vignetting, key);
        return value ? value->number({0.05, 100}) : 1e6;
    };
    return tabulate({.dome_radius = radius("dome_radius"),
                     .aperture_radius = radius("aperture_radius"),
                     .edge_width = vignetting.number_or("edge_width", 0.16, {0.01, 1}),
                     .barrel_radius = radius("barrel_radius"),
                     .barrel_shift = vignetting.number_or("barrel_shift", 0, {-100, 100}),
                     .corner_gain = vignetting.number_or("corner_gain", 1, {0.01, 1})});
}

std::string Vignetting::to_yaml() const {
    auto stack = Image<float>::unset(gain.width(), gain.height() * gain.planes());
    std::ranges::copy(gain.values(), stack.row(0));
    return fmt::format("{{zones: [{}, {}], maps: {}}}", zones_x, zones_y, pixel_map_yaml(stack));
}

}  // namespace echolux
