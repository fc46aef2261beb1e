#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "scenes/texture.h"

namespace echolux {

class Config;

/// A share of light, as the depth camera's near infrared and as linear RGB.
struct Color {
    float infrared = 0.5F;
    Vec3 rgb{0.5F, 0.5F, 0.5F};

    static Color grey(float value) { return {value, {value, value, value}}; }
    /// Where the infrared is not known, the luminance stands for it.
    static Color from_rgb(Vec3 rgb) { return {luminance(rgb), rgb}; }
};

enum class MaterialType { diffuse, plastic, metal, mirror, glass, thin_glass, retroreflector };

/// How a surface scatters light, from either side. renderer/materials.cpp has the physics.
struct Material {
    MaterialType type = MaterialType::diffuse;
    Color color;                             ///< albedo, reflectance at normal incidence, or transmittance
    std::shared_ptr<const Texture> texture;  ///< multiplies the colour, and may cut holes
    Vec2 texture_repeat{1, 1};
    float roughness = 0.2F;  ///< GGX alpha, which is about the width of the highlight in radians
    float refractive_index = 1.5F;
    Vec3 emission;  ///< visible radiance from the front, for the colour image alone
};

/// How scene files name a type of material and its settings.
struct MaterialKind {
    std::string_view name;
    MaterialType type;
    std::string_view color_key;
    float default_color;
    bool has_roughness, has_refractive_index;
};

inline constexpr MaterialKind material_kinds[] = {
    {"diffuse", MaterialType::diffuse, "albedo", 0.5F, false, false},
    {"plastic", MaterialType::plastic, "albedo", 0.5F, true, true},
    {"metal", MaterialType::metal, "reflectance", 0.9F, true, false},
    {"mirror", MaterialType::mirror, "reflectance", 0.9F, false, false},
    {"glass", MaterialType::glass, "transmittance", 1, false, true},
    {"thin_glass", MaterialType::thin_glass, "transmittance", 1, false, true},
    {"retroreflector", MaterialType::retroreflector, "reflectance", 0.5F, true, false},
};

inline constexpr float min_roughness = 0.01F;

/// Gives the texture that a `texture` setting describes; a scene's reader loads each file once.
using TextureSource = std::function<std::shared_ptr<const Texture>(const Config&)>;

Material read_material(const Config& config, const TextureSource& textures);

inline constexpr int max_style = 999'999'999;

/// The number that picks one of the many looks of a finish or a piece of furniture.
int read_style(const Config& config);

/// One number for grey, or three.
Vec3 read_rgb(const Config& config, double highest);

}  // namespace echolux
