#include "scenes/import/model.h"

#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>

#include "core/error.h"
#include "core/output_file.h"

namespace echolux {
namespace {

Vec3 to_vec3(const aiVector3D& v) { return {v.x, v.y, v.z}; }

Mesh convert(const aiMesh& source, bool face_normals) {
    Mesh mesh;
    for (unsigned v = 0; v < source.mNumVertices; ++v) {
        mesh.positions_m.push_back(to_vec3(source.mVertices[v]));
        if (source.HasNormals() && !face_normals) mesh.normals.push_back(to_vec3(source.mNormals[v]));
        if (source.HasTextureCoords(0))
            mesh.uvs.push_back({source.mTextureCoords[0][v].x, source.mTextureCoords[0][v].y});
    }
    for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
        if (face.mNumIndices == 3) mesh.triangles.push_back({face.mIndices[0], face.mIndices[1], face.mIndices[2]});
    }
    return mesh;
}

Material convert(const aiMaterial& source) {
    aiColor3D color(0.5F);
    source.Get(AI_MATKEY_COLOR_DIFFUSE, color);
    const auto share = [](float value) { return std::clamp(value, 0.0F, 1.0F); };
    return {.color = Color::from_rgb({share(color.r), share(color.g), share(color.b)})};
}

}  // namespace

std::vector<Part> load_model(const std::filesystem::path& path, bool face_normals) {
    require_file(path);
    Assimp::Importer importer;
    const aiScene* model = importer.ReadFile(
        path.string(), aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_PreTransformVertices);
    if (model == nullptr) reject("{}: cannot be read as a model: {}", path.string(), importer.GetErrorString());
    std::vector<Part> parts;
    for (const aiMesh* source : std::span(model->mMeshes, model->mNumMeshes)) {
        Mesh mesh = convert(*source, face_normals);
        if (!std::ranges::all_of(mesh.positions_m, [](Vec3 position) { return length(position) < 1e9F; })) {
            reject("{}: has a vertex that is not a finite point", path.string());
        }
        if (mesh.triangles.empty()) continue;
        parts.push_back(
            {std::make_shared<const Mesh>(std::move(mesh)), convert(*model->mMaterials[source->mMaterialIndex])});
    }
    if (parts.empty()) reject("{}: has no triangles", path.string());
    return parts;
}

}  // namespace echolux
