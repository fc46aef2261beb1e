#include "datasets/augment/texture.h"

#include "datasets/augment/motion.h"
#include "datasets/augment/paint.h"
#include "datasets/views/resampler.h"

namespace echolux {
namespace {

/// Few enough to decode quickly from a folder that is too large to cache.
constexpr size_t pictures_per_sample = 4;
constexpr int survey_step_px = 4;

using Palette = std::vector<std::shared_ptr<const Tile>>;

Palette draw_palette(const TextureOptions& options, Random random) {
    Palette palette;
    for (const TilePattern pattern : options.patterns) palette.push_back(Tile::of(pattern));
    for (size_t count = 0; count < pictures_per_sample && !options.pictures.empty(); ++count) {
        palette.push_back(Tile::of(options.pictures[random.below(options.pictures.size())]));
    }
    return palette;
}

Coat draw_coat(const TextureOptions& options, const Palette& palette, const Transform& world_from_camera,
               Random random) {
    Coat coat;
    coat.dark_scale = options.albedo_scale.draw(random);
    coat.light_scale = options.albedo_scale.draw(random);
    coat.tile = palette[random.below(palette.size())].get();
    const double texels_per_m = Tile::side / options.size_m.draw(random);
    const Vec3d shift = random_direction(random) * Tile::side, axis = random_direction(random);
    coat.texels_from_camera = Transform::translation(shift) * Transform::scaling(Vec3d{1, 1, 1} * texels_per_m) *
                              Transform::rotation(axis * random.uniform(0, pi)) * world_from_camera;
    return coat;
}

/// The surfaces that light meets first are mostly those in view, since the emitter sits beside the lens. Each counts
/// by the power that it reflects: its radiance times the area that the pixel covers.
float mean_scale(const PreparedView& view, const Image<float>& gain) {
    double scaled = 0, all = 0;
    for (int y = 0; y < gain.height(); y += survey_step_px) {
        for (int x = 0; x < gain.width(); x += survey_step_px) {
            const double power =
                view.light.layers[direct_layer].at(x, y, total_plane) * square(view.truth.labels.range_m.at(x, y));
            scaled += power * gain.at(x, y);
            all += power;
        }
    }
    return all > 0 ? scaled / all : 1;
}

Image<float> carried_by(const Image<float>& gain, const Image<Vec2>& flow_px) {
    auto moved = Image<float>::unset(gain.width(), gain.height());
    for (int y = 0; y < gain.height(); ++y) {
        for (int x = 0; x < gain.width(); ++x) {
            moved.at(x, y) =
                gain[nearest_pixel({gain.width(), gain.height()}, {x + flow_px.at(x, y).x, y + flow_px.at(x, y).y})];
        }
    }
    return moved;
}

}  // namespace

Wardrobe Wardrobe::draw(const TextureOptions& options, const Truth& truth, RandomKey key) {
    Wardrobe wardrobe{draw_palette(options, Random(key.with("palette")))};
    for (size_t object = 0; object <= std::max<size_t>(truth.objects.size(), 1); ++object) {
        wardrobe.coats.push_back(draw_coat(options, wardrobe.tiles, truth.world_from_camera, Random(key.with(object))));
    }
    wardrobe.coats[0].tile = nullptr;  // a pixel whose centre misses everything has no surface to lay a pattern on
    return wardrobe;
}

Retexture::Retexture(const PreparedView& view, const TextureOptions& options, RandomKey key) {
    gain = paint({*pixel_rays(view.truth.lens), view.truth.labels, 1 / view.truth.lens.fx_px}, view.diffuse_share,
                 Wardrobe::draw(options, view.truth, key).coats);
    scene_scale = mean_scale(view, gain);
    // Later light met two other surfaces or more, but what modulation it keeps is mostly from just two.
    layer_weights = {1, scene_scale, square(scene_scale)};
}

Signal Retexture::apply(const ViewLight& light, const Image<Vec2>* flow_px) const {
    if (flow_px == nullptr) return mix_layers(light.layers, layer_weights, gain.values());
    return mix_layers(light.layers, layer_weights, carried_by(gain, *flow_px).values());
}

Signal Retexture::apply_to_direct(const ViewLight& light) const {
    return mix_layers(light.layers, direct_light, gain.values());
}

void Retexture::apply(const Framing& framing, Truth& truth) const {
    const Image<float> framed = framing.apply(gain.values());
    for (size_t pixel = 0; pixel < framed.pixel_count(); ++pixel) truth.labels.albedo[pixel] *= framed[pixel];
    for (size_t pixel = 0; pixel < truth.rgb.pixel_count(); ++pixel)
        truth.rgb[pixel] = truth.rgb[pixel] * framed[pixel];
}

}  // namespace echolux
