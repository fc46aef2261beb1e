#include "scenes/material.h"

#include "core/config.h"
#include "scenes/furniture/finishes.h"

namespace echolux {

Vec3 read_rgb(const Config& config, double highest) {
    if (config.is_list()) return config.vector({0, highest}).as<float>();
    return Color::grey(config.number({0, highest})).rgb;
}

int read_style(const Config& config) { return config.integer_or("style", 0, 0, max_style); }

Material read_material(const Config& config, const TextureSource& textures) {
    const std::optional<Config> finish = config.find("finish"), type = config.find("type");
    Material material;
    if (finish) material = finish->row_of(finishes()).draw(RandomKey(read_style(config)));
    const MaterialKind& kind =
        type ? type->row_of(material_kinds) : *std::ranges::find(material_kinds, material.type, &MaterialKind::type);
    material.type = kind.type;
    if (!finish) material.color = Color::grey(kind.default_color);
    if (const auto texture = config.find("texture")) {
        material.texture = textures(*texture);
        material.color = Color::grey(1);
    }
    if (const auto repeat = config.find("texture_repeat")) {
        if (!material.texture) repeat->fail("the material has no texture");
        const std::vector<Config> counts = repeat->items(2);
        material.texture_repeat = {static_cast<float>(counts[0].number({-1e6, 1e6})),
                                   static_cast<float>(counts[1].number({-1e6, 1e6}))};
    }
    if (const auto color = config.find(kind.color_key)) {
        material.color =
            color->is_list() ? Color::from_rgb(read_rgb(*color, 1)) : Color::grey(color->number(zero_to_one));
    }
    material.color.infrared = config.number_or("infrared", material.color.infrared, zero_to_one);
    if (kind.has_roughness) material.roughness = config.number_or("roughness", material.roughness, {min_roughness, 1});
    if (kind.has_refractive_index)
        material.refractive_index = config.number_or("refractive_index", material.refractive_index, {1, 4});
    if (const auto emission = config.find("emission")) material.emission = read_rgb(*emission, 1e9);
    return material;
}

}  // namespace echolux
