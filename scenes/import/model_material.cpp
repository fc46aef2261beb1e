#include <assimp/GltfMaterial.h>
#include <assimp/scene.h>

#include "core/input_file.h"
#include "scenes/files.h"
#include "scenes/import/model.h"

namespace echolux {
namespace fs = std::filesystem;
namespace {

template <typename Value>
Value get(const aiMaterial& source, Value fallback, const char* key, unsigned type, unsigned index) {
    source.Get(key, type, index, fallback);
    return fallback;
}

Vec3 get_rgb(const aiMaterial& source, float fallback, const char* key, unsigned type, unsigned index) {
    const aiColor3D color = get(source, aiColor3D(fallback), key, type, index);
    const auto sane = [](float value) { return value > 0 ? std::min(value, 1e9F) : 0; };
    return {sane(color.r), sane(color.g), sane(color.b)};
}

std::shared_ptr<const Texture> embedded_texture(const aiTexture& source, const fs::path& path) {
    if (source.mHeight == 0) {  // then it is a file of mWidth bytes
        const PictureFile picture({reinterpret_cast<const char*>(source.pcData), source.mWidth}, path.string());
        return std::make_shared<Texture>(picture.rgba8());
    }
    auto texels = Image<Texture::Texel>::unset(source.mWidth, source.mHeight);
    std::transform(source.pcData, source.pcData + texels.pixel_count(), texels.row(0),
                   [](aiTexel texel) { return Texture::Texel{texel.r, texel.g, texel.b, texel.a}; });
    return std::make_shared<Texture>(std::move(texels));
}

/// Exporters often write the path that a picture had on their own machine, so it is also sought beside the model.
fs::path locate_picture(std::string name, const fs::path& folder) {
    std::ranges::replace(name, '\\', '/');
    const fs::path leaf = fs::path(name).filename();
    for (const fs::path& guess : {folder / name, folder / leaf, folder / "textures" / leaf}) {
        std::error_code absent;
        if (fs::path found = find_file(guess); exists(found, absent)) return found;
    }
    return folder / name;
}

std::shared_ptr<const Texture> find_texture(const aiMaterial& source, aiTextureType use, const aiScene& model,
                                            const fs::path& path, Assets& assets) {
    aiString name;
    if (source.GetTexture(use, 0, &name) != aiReturn_SUCCESS) return nullptr;
    const aiTexture* embedded = model.GetEmbeddedTexture(name.C_Str());
    if (embedded == nullptr) return texture_of_model(name.C_Str(), path, assets);
    return assets.unless_missing("a texture is left out", [&] { return embedded_texture(*embedded, path); });
}

void name_unused_maps(const aiMaterial& source, Assets& assets) {
    constexpr std::pair<aiTextureType, std::string_view> maps[] = {
        {aiTextureType_NORMALS, "normal and bump"},
        {aiTextureType_HEIGHT, "normal and bump"},
        {aiTextureType_DISPLACEMENT, "displacement"},
        {aiTextureType_SPECULAR, "specular"},
        {aiTextureType_EMISSIVE, "emission"},
        {aiTextureType_METALNESS, "metalness and roughness"},
        {aiTextureType_DIFFUSE_ROUGHNESS, "metalness and roughness"},
        {aiTextureType_SHININESS, "metalness and roughness"}};
    for (const auto& [use, name] : maps) {
        if (source.GetTextureCount(use) > 0) assets.warn(fmt::format("left out of models: {} maps", name));
    }
}

void make_glossy(Material& material, bool is_metal, float roughness) {
    constexpr float matte = 0.6F;
    material.roughness = std::isfinite(roughness) ? std::clamp(roughness, min_roughness, 1.0F) : 1;
    if (is_metal) {
        material.type = roughness <= min_roughness ? MaterialType::mirror : MaterialType::metal;
    } else if (roughness < matte) {
        material.type = MaterialType::plastic;
    }
}

/// From glTF's metalness and roughness, or from Phong's specular colour and exponent.
void read_gloss(const aiMaterial& source, Material& material, Vec3& color) {
    if (const float metalness = get(source, -1.0F, AI_MATKEY_METALLIC_FACTOR),
        roughness = get(source, 0.0F, AI_MATKEY_ROUGHNESS_FACTOR);
        get(source, aiString(), AI_MATKEY_GLTF_ALPHAMODE).length > 0 || metalness > 0) {
        const bool is_mapped =
            source.GetTextureCount(aiTextureType_METALNESS) > 0;  // then the factors are upper limits
        make_glossy(material, metalness > 0.5F && !is_mapped, roughness * roughness * (is_mapped ? 0.3F : 1));
        return;
    }
    const Vec3 specular = get_rgb(source, 0, AI_MATKEY_COLOR_SPECULAR);
    const float exponent = get(source, 0.0F, AI_MATKEY_SHININESS);
    if (luminance(specular) < 0.01F || !(exponent > 1)) return;
    const bool is_metal = !material.texture && luminance(color) < 0.02F && luminance(specular) > 0.5F;
    if (is_metal) color = specular;
    constexpr float mirror_exponent = 1000;  // the highest that MTL allows
    make_glossy(material, is_metal, is_metal && exponent >= mirror_exponent ? 0 : std::sqrt(2 / (exponent + 2)));
}

}  // namespace

std::shared_ptr<const Texture> texture_of_model(const std::string& name, const fs::path& path, Assets& assets) {
    return assets.unless_missing("a texture is left out",
                                 [&] { return assets.texture(locate_picture(name, path.parent_path())); });
}

Material convert_material(const aiMaterial& source, const aiScene& model, const fs::path& path, Assets& assets) {
    Material material{.texture = find_texture(source, aiTextureType_DIFFUSE, model, path, assets)};
    if (extension_of(path) == ".stl" || source.GetName() == aiString(AI_DEFAULT_MATERIAL_NAME))  // a stand-in
        return material.texture ? Material{.color = Color::grey(1), .texture = material.texture} : material;
    name_unused_maps(source, assets);

    Vec3 color = get_rgb(source, 0.5F, AI_MATKEY_COLOR_DIFFUSE);
    constexpr Vec3 assimp_default{0.6F, 0.6F, 0.6F};
    if (material.texture && (color == Vec3{} || color == assimp_default)) color = {1, 1, 1};
    if (material.texture && get(source, aiString(), AI_MATKEY_GLTF_ALPHAMODE) == aiString("OPAQUE")) {
        material.texture = material.texture->opaque();
    }
    if (const auto mask = find_texture(source, aiTextureType_OPACITY, model, path, assets))
        material.texture = Texture::cut(material.texture.get(), *mask);

    read_gloss(source, material, color);
    const float opacity = get(source, 1.0F, AI_MATKEY_OPACITY);  // exporters disagree on what 0 means
    if (get(source, 0.0F, AI_MATKEY_TRANSMISSION_FACTOR) > 0.5F ||
        (opacity > 0 && opacity < 0.5F && !material.texture)) {
        const bool is_solid = get(source, 0.0F, AI_MATKEY_VOLUME_THICKNESS_FACTOR) > 0;
        material.type = is_solid ? MaterialType::glass : MaterialType::thin_glass;
        if (opacity < 0.5F) color = Vec3{1, 1, 1} * (1 - opacity) + color * opacity;
    }
    if (const float index = get(source, 0.0F, AI_MATKEY_REFRACTI); index > 1 && index <= 4)
        material.refractive_index = index;
    material.color = Color::from_rgb(at_most_one(color));
    if (source.GetTextureCount(aiTextureType_EMISSIVE) == 0)
        material.emission = get_rgb(source, 0, AI_MATKEY_COLOR_EMISSIVE);
    return material;
}

}  // namespace echolux
