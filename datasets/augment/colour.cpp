#include "datasets/augment/colour.h"

namespace echolux {

Transform draw_recolouring(const std::optional<ColourOptions>& options, Random random) {
    if (!options) return {};
    const Transform hue = Transform::rotation(normalized(Vec3d{1, 1, 1}) * radians(options->hue_deg.draw(random)));
    const double saturation = options->saturation.draw(random);
    const auto saturate = [&](Vec3d colour) {
        return colour * saturation + Vec3d{1, 1, 1} * ((1 - saturation) * (colour.x + colour.y + colour.z) / 3);
    };
    const Spread& gain = options->channel_gain;
    return Transform::scaling({gain.draw(random), gain.draw(random), gain.draw(random)}) *
           Transform{saturate(hue.x_axis), saturate(hue.y_axis), saturate(hue.z_axis), {}};
}

void recolour(const Transform& recolouring, std::span<Vec3> pixels) {
    if (recolouring == Transform{}) return;
    const Vec3 red = recolouring.x_axis.as<float>(), green = recolouring.y_axis.as<float>(),
               blue = recolouring.z_axis.as<float>();
    for (Vec3& pixel : pixels) {
        const Vec3 mixed = red * pixel.x + green * pixel.y + blue * pixel.z;
        pixel = {std::max(mixed.x, 0.0F), std::max(mixed.y, 0.0F), std::max(mixed.z, 0.0F)};
    }
}

}  // namespace echolux
