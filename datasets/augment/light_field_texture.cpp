#include "datasets/augment/light_field_texture.h"

#include <tuple>

namespace echolux {
namespace {

/// That of the tent under which the renderer averages. Finer patterns would alias, differently in each view.
constexpr double pixel_width_px = 2;

}  // namespace

LightFieldTexture::LightFieldTexture(const LightField& field, const Framing& framing, const Truth& truth,
                                     const TextureOptions& options, RandomKey key)
    : field_(field), framing_(framing), truth_(truth), wardrobe_(Wardrobe::draw(options, truth, key)) {}

Image<float> LightFieldTexture::albedo_scale(int plane, Vec2 step) const {
    const Lens& lens = truth_.lens;
    const ViewGrid& grid = field_.views.grid;
    const Image<float> z_m = framing_.apply(field_.z_m.plane(plane));
    const auto normals = framing_.apply(field_.normal.plane(plane));
    // Each point is painted as the centre view would see it, so that all views agree on its level of detail too.
    PixelRays rays{Image<float>::unset(lens.width, lens.height, 3)};
    Labels labels{.range_m = Image<float>::unset(lens.width, lens.height),
                  .normal = Image<Vec3>::unset(lens.width, lens.height),
                  .albedo = {lens.width, lens.height},
                  .object = framing_.apply(field_.object.plane(plane))};
    for (int y = 0; y < lens.height; ++y) {
        for (int x = 0; x < lens.width; ++x) {
            const float z = z_m.at(x, y) > 0 ? z_m.at(x, y) : 1;
            const double disparity_px = grid.disparity_px(z, lens.fx_px);
            const Vec3 towards = Vec3d{(x + disparity_px * step.x - lens.cx_px) / lens.fx_px,
                                       (y + disparity_px * step.y - lens.cy_px) / lens.fy_px, 1}
                                     .as<float>();
            const Vec3 ray = normalized(towards);
            std::tie(rays.planes.at(x, y, 0), rays.planes.at(x, y, 1), rays.planes.at(x, y, 2)) =
                std::tie(ray.x, ray.y, ray.z);
            labels.range_m.at(x, y) = z * length(towards);
            labels.normal.at(x, y) = framing_.mirror(decode_normal(normals.at(x, y)));
        }
    }
    return paint({rays, labels, pixel_width_px / lens.fx_px}, {}, wardrobe_.coats);
}

Image<float> LightFieldTexture::apply(int plane, Vec2 step, std::span<Vec3> pixels) const {
    Image<float> scale = albedo_scale(plane, step);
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
    return scale;
}

}  // namespace echolux
