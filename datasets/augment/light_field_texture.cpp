#include "datasets/augment/light_field_texture.h"

#include "datasets/views/pixel_rays.h"

namespace echolux {

LightFieldTexture::LightFieldTexture(const LightField& field, const Framing& framing, const Truth& truth,
                                     const TextureOptions& options, RandomKey key)
    : field_(field), framing_(framing), truth_(truth), wardrobe_(Wardrobe::draw(options, truth, key)) {}

Image<float> LightFieldTexture::albedo_scale(int plane, Vec2 step) const {
    // A view's pixel at depth z shows the point that the centre's does, moved by the camera's offset times 1 - z /
    // focus.
    const Lens& lens = truth_.lens;
    const ViewGrid& grid = field_.views.grid;
    const Vec3d offset_m = Vec3d{step.x, step.y * lens.fx_px / lens.fy_px, 0} * grid.baseline_m;
    const Transform camera_from_view{.z_axis = Vec3d{0, 0, 1} - offset_m / grid.focus_m, .origin = offset_m};
    std::vector<Coat> coats = wardrobe_.coats;
    for (Coat& coat : coats) coat.texels_from_camera = coat.texels_from_camera * camera_from_view;

    Labels labels{.range_m = framing_.apply(field_.z_m.plane(plane)),
                  .normal = Image<Vec3>::unset(lens.width, lens.height),
                  .albedo = {lens.width, lens.height},
                  .object = framing_.apply(field_.object.plane(plane))};
    const auto normals = framing_.apply(field_.normal.plane(plane));
    const auto rays = pixel_rays(lens);
    const Vec3 shear = (offset_m / grid.focus_m).as<float>();
    for (size_t pixel = 0; pixel < lens.pixel_count(); ++pixel) {
        const Vec3 normal =
            framing_.mirror(Vector3<int8_t>{normals[pixel][0], normals[pixel][1], normals[pixel][2]}.as<float>() / 127);
        labels.normal[pixel] = normal + shear * normal.z;  // which the coats' frames take back to the true one
        labels.range_m[pixel] /= rays->planes.plane(2)[pixel];
    }
    return paint(lens, labels, {}, coats);
}

void LightFieldTexture::apply(int plane, Vec2 step, std::span<Vec3> pixels) const {
    const Image<float> scale = albedo_scale(plane, step);
    const Image<uint32_t> objects = framing_.apply(field_.object.plane(plane));
    const auto shares = framing_.apply(field_.base_share.plane(plane));
    // A pixel on an outline has light from the objects beside it too. Their share keeps the outline's exact place.
    const auto scale_of_others = [&](int x, int y) {
        float sum = 0, count = 0;
        for (int row = std::max(y - 1, 0); row <= std::min(y + 1, scale.height() - 1); ++row) {
            for (int column = std::max(x - 1, 0); column <= std::min(x + 1, scale.width() - 1); ++column) {
                if (objects.at(column, row) == objects.at(x, y) || objects.at(column, row) == 0) continue;
                sum += scale.at(column, row);
                ++count;
            }
        }
        return count > 0 ? sum / count : scale.at(x, y);
    };
    for (int y = 0; y < scale.height(); ++y) {
        for (int x = 0; x < scale.width(); ++x) {
            const auto [own, others] = shares.at(x, y);
            const float change = own * (scale.at(x, y) - 1) + (others > 0 ? others * (scale_of_others(x, y) - 1) : 0);
            Vec3& pixel = pixels[static_cast<size_t>(y) * scale.width() + x];
            pixel = pixel * std::max(0.0F, 1 + change / 255);
        }
    }
}

}  // namespace echolux
