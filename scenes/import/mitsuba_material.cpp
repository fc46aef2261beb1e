#include "core/constants.h"
#include "scenes/import/mitsuba_xml.h"

namespace echolux {
namespace {

struct BsdfKind {
    std::string_view name;
    MaterialType type;
    std::string_view color_property;
    float default_color, default_index;
};

constexpr float bk7 = 1.5046F, polypropylene = 1.49F;
constexpr BsdfKind bsdf_kinds[] = {
    {"diffuse", MaterialType::diffuse, "reflectance", 0.5F, 0},
    {"plastic", MaterialType::plastic, "diffuse_reflectance", 0.5F, polypropylene},
    {"roughplastic", MaterialType::plastic, "diffuse_reflectance", 0.5F, polypropylene},
    {"principled", MaterialType::plastic, "base_color", 0.5F, 0},
    {"conductor", MaterialType::mirror, "specular_reflectance", 1, 0},
    {"roughconductor", MaterialType::metal, "specular_reflectance", 1, 0},
    {"dielectric", MaterialType::glass, "specular_transmittance", 1, bk7},
    {"roughdielectric", MaterialType::glass, "specular_transmittance", 1, bk7},
    {"thindielectric", MaterialType::thin_glass, "specular_transmittance", 1, bk7},
};

const std::map<std::string_view, float> named_indices = {{"vacuum", 1},
                                                         {"air", 1.00028F},
                                                         {"water", 1.333F},
                                                         {"water ice", 1.31F},
                                                         {"fused quartz", 1.458F},
                                                         {"pyrex", 1.47F},
                                                         {"acrylic glass", 1.49F},
                                                         {"polypropylene", polypropylene},
                                                         {"bk7", bk7},
                                                         {"pet", 1.575F},
                                                         {"diamond", 2.419F}};

/// Reflectance at normal incidence.
const std::map<std::string_view, Vec3> named_metals = {{"none", {1, 1, 1}},           {"Ag", {0.96F, 0.95F, 0.92F}},
                                                       {"Al", {0.91F, 0.92F, 0.92F}}, {"Au", {1, 0.77F, 0.34F}},
                                                       {"Cr", {0.55F, 0.56F, 0.55F}}, {"Cu", {0.95F, 0.64F, 0.54F}}};

template <typename Value>
Value look_up(const std::map<std::string_view, Value>& table, const std::string& name, Value fallback, Assets& assets) {
    const auto found = table.find(name);
    if (found == table.end()) assets.warn(fmt::format("Mitsuba's substance \"{}\" is taken as a typical one", name));
    return found == table.end() ? fallback : found->second;
}

float read_index(const MitsubaNode& bsdf, std::string_view property, float fallback, Assets& assets) {
    const MitsubaNode* index = bsdf.find(property);
    if (index != nullptr && index->tag == "string")
        return look_up(named_indices, index->attribute("value"), fallback, assets);
    return std::max(1.0, bsdf.number_or(property, fallback));
}

Vec3 metal_reflectance(const MitsubaNode& bsdf, Assets& assets) {
    if (bsdf.find("eta") == nullptr)
        return look_up(named_metals, bsdf.text_or("material", "none"), {0.7F, 0.7F, 0.7F}, assets);
    const Vec3 eta = read_mitsuba_color(bsdf, "eta", 0, assets), k = read_mitsuba_color(bsdf, "k", 1, assets);
    const auto fresnel = [](float n, float extinction) {
        return (square(n - 1) + square(extinction)) / (square(n + 1) + square(extinction));
    };
    return {fresnel(eta.x, k.x), fresnel(eta.y, k.y), fresnel(eta.z, k.z)};
}

/// The bitmap that a property holds, if it holds one.
std::shared_ptr<const Texture> read_bitmap(const MitsubaNode* texture, Vec2& repeat, Assets& assets) {
    if (texture == nullptr || texture->type != "bitmap") return nullptr;
    const Transform to_uv = texture->transform("to_uv");
    repeat = {static_cast<float>(to_uv.x_axis.x), static_cast<float>(to_uv.y_axis.y)};
    if (to_uv.x_axis.y != 0 || to_uv.origin != Vec3d{}) assets.warn("Mitsuba's to_uv is taken for its scale alone");
    const std::filesystem::path path = texture->filename();
    warn_unread(*texture, assets);
    return assets.unless_missing("a texture is left out", [&] { return assets.texture(path); });
}

/// A BSDF that alters or mixes others is taken as the one inside it, or as the greater share of a blend.
Material read_wrapper(const MitsubaNode& bsdf, const std::vector<const MitsubaNode*>& inner, Assets& assets) {
    Material material =
        read_mitsuba_material(bsdf.number_or("weight", 0) > 0.5 ? *inner.back() : *inner.front(), assets);
    if (const auto mask = read_bitmap(bsdf.find("opacity"), material.texture_repeat, assets)) {
        material.texture = Texture::cut(material.texture.get(), *mask);
    } else if (bsdf.type != "twosided" || inner.size() > 1) {
        warn_unsupported(bsdf, assets, "one bsdf inside it");
    }
    return material;
}

void read_gloss(const MitsubaNode& bsdf, Material& material, Assets& assets) {
    double roughness = min_roughness;
    if (bsdf.type == "principled") {
        roughness = square(bsdf.number_or("roughness", 0.5));
        if (bsdf.number_or("metallic", 0) > 0.5) material.type = MaterialType::metal;
    } else if (bsdf.type.starts_with("rough")) {
        roughness = bsdf.number_or(
            "alpha", std::sqrt(std::abs(bsdf.number_or("alpha_u", 0.1) * bsdf.number_or("alpha_v", 0.1))));
        const bool is_ggx = bsdf.text_or("distribution", "beckmann") == "ggx" && bsdf.find("alpha_u") == nullptr;
        if (material.type == MaterialType::glass) {
            warn_unsupported(bsdf, assets, "smooth glass");
        } else if (!is_ggx) {
            assets.warn("Mitsuba's Beckmann and anisotropic roughness are taken as isotropic GGX");
        }
    }
    material.roughness = std::clamp<float>(roughness, min_roughness, 1);
}

}  // namespace

Vec3 read_mitsuba_color(const MitsubaNode& plugin, std::string_view property, float fallback, Assets& assets) {
    const MitsubaNode* color = plugin.find(property);
    if (color != nullptr && color->tag == "texture") {
        if (color->type != "bitmap" || plugin.tag != "bsdf") warn_unsupported(*color, assets, "an even grey");
    } else if (color != nullptr && color->tag == "spectrum" && (!color->type.empty() || color->numbers().size() > 1)) {
        assets.warn("Mitsuba's tabulated spectra are taken as an even grey");
    } else if (color != nullptr) {
        const Vec3d rgb = color->vector();
        if (std::min({rgb.x, rgb.y, rgb.z}) < 0) color->fail("a colour cannot be negative");
        return rgb.as<float>();
    }
    return Color::grey(fallback).rgb;
}

Material read_mitsuba_material(const MitsubaNode& bsdf, Assets& assets) {
    if (const auto inner = bsdf.nested("bsdf"); !inner.empty()) return read_wrapper(bsdf, inner, assets);
    const BsdfKind* kind = std::ranges::find(bsdf_kinds, bsdf.type, &BsdfKind::name);
    if (kind == std::end(bsdf_kinds)) {
        warn_unsupported(bsdf, assets, "diffuse grey");
        return {};
    }
    Material material{.type = kind->type};
    material.texture = read_bitmap(bsdf.find(kind->color_property), material.texture_repeat, assets);
    if (material.texture) material.texture = material.texture->opaque();
    Vec3 color = read_mitsuba_color(bsdf, kind->color_property, material.texture ? 1 : kind->default_color, assets);
    if (bsdf.type.ends_with("conductor")) color = color * metal_reflectance(bsdf, assets);
    material.color = Color::from_rgb(at_most_one(color));
    if (kind->default_index > 0) {
        const float inside = read_index(bsdf, "int_ior", kind->default_index, assets);
        material.refractive_index = std::clamp(inside / read_index(bsdf, "ext_ior", 1, assets), 1.0F, 4.0F);
    }
    read_gloss(bsdf, material, assets);
    warn_unread(bsdf, assets);
    return material;
}

}  // namespace echolux
