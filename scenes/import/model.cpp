#include "scenes/import/model.h"

#include <assimp/DefaultIOSystem.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/IOStream.hpp>
#include <assimp/Importer.hpp>
#include <tuple>

#include "core/constants.h"
#include "core/error.h"
#include "core/input_file.h"
#include "scenes/files.h"
#include "scenes/import/model_checks.h"
#include "scenes/import/ply.h"

namespace echolux {
namespace {

using Normals = ModelRequest::Normals;

constexpr size_t max_model_triangles = 50'000'000;

/// Opens the files that a model names, such as its MTL, whatever their slashes and letter case. Never a device or a
/// pipe.
class ForgivingFiles : public Assimp::IOSystem {
public:
    bool Exists(const char* name) const override {
        std::error_code absent;
        return is_regular_file(find_file(name), absent);
    }
    Assimp::IOStream* Open(const char* name, const char* mode) override {
        const std::filesystem::path path = find_file(name);
        Assimp::IOStream* stream = Exists(name) ? plain.Open(path.c_str(), mode) : nullptr;
        if (extension_of(name) == ".mtl") (stream != nullptr ? found_library : wanted_library) = true;
        if (stream != nullptr && opened.insert(path).second && on_open) on_open(stream->FileSize());
        return stream;
    }
    char getOsSeparator() const override { return plain.getOsSeparator(); }
    void Close(Assimp::IOStream* stream) override { plain.Close(stream); }

    Assimp::DefaultIOSystem plain;
    Allowance on_open;
    std::set<std::filesystem::path> opened;
    bool wanted_library = false, found_library = false;
};

/// One model as Assimp reads it. `scene` is null if it cannot.
struct AssimpModel {
    explicit AssimpModel(const std::filesystem::path& path, const Allowance& on_open = {}) {
        files->on_open = on_open;
        importer.SetIOHandler(files);
        scene = importer.ReadFile(path.string(), aiProcess_ValidateDataStructure | aiProcess_Triangulate |
                                                     aiProcess_JoinIdenticalVertices | aiProcess_TransformUVCoords |
                                                     aiProcess_GlobalScale);
    }

    Assimp::Importer importer;
    ForgivingFiles* files = new ForgivingFiles;  ///< the importer owns it
    const aiScene* scene = nullptr;
};

/// Each node has its own copy of a mesh, so a small file can hold many.
size_t count_triangles(const aiScene& model, const aiNode& node) {
    size_t count = 0;
    for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes))
        count += std::max(model.mMeshes[index]->mNumFaces, model.mMeshes[index]->mNumVertices / 3);
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) count += count_triangles(model, *child);
    return count;
}

Vec3 to_vec3(const aiVector3D& v) { return {v.x, v.y, v.z}; }

Mesh convert(const aiMesh& source, Normals normals) {
    Mesh mesh;
    for (unsigned v = 0; v < source.mNumVertices; ++v) {
        mesh.positions_m.push_back(to_vec3(source.mVertices[v]));
        if (source.HasNormals() && normals != Normals::flat) mesh.normals.push_back(to_vec3(source.mNormals[v]));
        if (source.HasTextureCoords(0))
            mesh.uvs.push_back({source.mTextureCoords[0][v].x, source.mTextureCoords[0][v].y});
    }
    for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
        if (face.mNumIndices == 3) mesh.triangles.push_back({face.mIndices[0], face.mIndices[1], face.mIndices[2]});
    }
    return mesh;
}

/// Meshes of one material are joined if they agree on having normals and uvs.
using MeshesByMaterial = std::map<std::tuple<unsigned, bool, bool>, Mesh>;

void flatten(const aiScene& model, const aiNode& node, const Transform& model_from_parent, Normals normals,
             MeshesByMaterial& meshes) {
    std::array<double, 16> rows{};
    for (unsigned entry = 0; entry < rows.size(); ++entry) rows[entry] = node.mTransformation[entry / 4][entry % 4];
    const Transform model_from_node = model_from_parent * Transform::from_matrix(rows);
    for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
        const Mesh mesh = convert(*model.mMeshes[index], normals);
        meshes[{model.mMeshes[index]->mMaterialIndex, mesh.normals.empty(), mesh.uvs.empty()}].append(mesh,
                                                                                                      model_from_node);
    }
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren))
        flatten(model, *child, model_from_node, normals, meshes);
}

/// FBX names its up axis. Newer releases of Assimp turn the root for it, and older ones leave that to us.
Transform upright(const aiScene& model) {
    int32_t axis = 1, sign = 1;
    if (model.mMetaData == nullptr || !model.mMetaData->Get("UpAxis", axis) || axis == 1) return {};
    model.mMetaData->Get("UpAxisSign", sign);
    const aiMatrix4x4& root = model.mRootNode->mTransformation;
    if (std::abs(root.b2) < std::abs(root.b1) + std::abs(root.b3)) return {};
    return Transform::rotation((axis == 2 ? Vec3d{-1, 0, 0} : Vec3d{0, 0, 1}) * (sign * pi / 2));
}

void name_what_is_left_out(const aiScene& model, const ModelRequest& request, Assets& assets) {
    const auto any_mesh = [&](auto test) {
        return std::ranges::any_of(std::span(model.mMeshes, model.mNumMeshes), test);
    };
    const std::pair<bool, std::string_view> features[] = {
        {model.HasAnimations(), "animations (they are taken at rest)"},
        {model.HasLights(), "lights"},
        {request.own_materials && any_mesh([](const aiMesh* mesh) { return mesh->HasVertexColors(0); }),
         "vertex colours"},
        {any_mesh([](const aiMesh* mesh) {
             return (mesh->mPrimitiveTypes & (aiPrimitiveType_POINT | aiPrimitiveType_LINE)) != 0;
         }),
         "points and lines"},
    };
    for (const auto& [present, name] : features) {
        if (present) assets.warn(fmt::format("left out of models: {}", name));
    }
}

void add_smooth_normals(Mesh& mesh) {
    mesh.normals.assign(mesh.positions_m.size(), {});
    for (const auto& [a, b, c] : mesh.triangles) {
        const Vec3 by_area =
            cross(mesh.positions_m[b] - mesh.positions_m[a], mesh.positions_m[c] - mesh.positions_m[a]);
        for (const uint32_t corner : {a, b, c}) mesh.normals[corner] += by_area;
    }
}

void add_part(std::vector<Part>& parts, Mesh mesh, Material material, const ModelRequest& request) {
    if (mesh.triangles.empty()) return;
    if (request.normals == Normals::smooth && mesh.normals.empty()) add_smooth_normals(mesh);
    if (!mesh.repair()) reject("{}: has a vertex that is not a finite point", request.path.string());
    if (mesh.uvs.empty()) material.texture = nullptr;
    parts.push_back({std::make_shared<const Mesh>(std::move(mesh)), std::move(material)});
}

void import_parts(std::vector<Part>& parts, const ModelRequest& request, Assets& assets) {
    try_in_child(request.path, [&](const Allowance& allow) { const AssimpModel trial(request.path, allow); });
    const AssimpModel imported(request.path);
    const auto& [importer, files, model] = imported;
    if (model == nullptr) reject("{}: cannot be read as a model: {}", request.path.string(), importer.GetErrorString());
    require_triangle_count(count_triangles(*model, *model->mRootNode), request.path);
    if (request.own_materials && files->wanted_library && !files->found_library) {
        assets.warn(fmt::format("{}: its MTL file is missing, so it is plain grey", request.path.string()));
    }
    name_what_is_left_out(*model, request, assets);
    MeshesByMaterial meshes;
    flatten(*model, *model->mRootNode, upright(*model), request.normals, meshes);
    for (auto& [key, mesh] : meshes) {
        const aiMaterial& own = *model->mMaterials[std::get<0>(key)];
        add_part(parts, std::move(mesh),
                 request.own_materials ? convert_material(own, *model, request.path, assets) : Material{}, request);
    }
}

void add_ply(std::vector<Part>& parts, const ModelRequest& request, Assets& assets) {
    PlyModel model = read_ply(request.path);
    if (request.normals == Normals::flat) model.mesh.normals = {};
    Material material;
    if (request.own_materials && model.has_vertex_colours) assets.warn("left out of models: vertex colours");
    if (request.own_materials && !model.texture.empty() && !model.mesh.uvs.empty())
        material.texture = texture_of_model(model.texture, request.path, assets);
    if (material.texture) material.color = Color::grey(1);
    add_part(parts, std::move(model.mesh), material, request);
}

std::optional<Mesh> checked_bare_obj(const ModelRequest& request) {
    const std::string text = read_bytes(request.path, max_model_bytes);
    check_obj(text, request.path);
    return read_bare_obj(text, request);
}

}  // namespace

void require_triangle_count(size_t count, const std::filesystem::path& path) {
    if (count > max_model_triangles)
        reject("{}: a model is limited to {} million triangles", path.string(), max_model_triangles / 1'000'000);
}

std::vector<Part> load_model(const ModelRequest& request, Assets& assets) {
    require_size(request.path, max_model_bytes);
    const std::string format = extension_of(request.path);
    if (format == ".stl") check_stl(request.path);
    std::vector<Part> parts;
    if (format == ".ply") {
        add_ply(parts, request, assets);
    } else if (auto mesh = format == ".obj" ? checked_bare_obj(request) : std::nullopt) {
        add_part(parts, std::move(*mesh), {}, request);
    } else {
        import_parts(parts, request, assets);
    }
    if (parts.empty()) reject("{}: has no triangles", request.path.string());
    std::erase_if(parts,
                  [](const Part& part) { return std::get<0>(part.surface)->triangles.empty(); });  // all degenerate
    return parts;
}

}  // namespace echolux
