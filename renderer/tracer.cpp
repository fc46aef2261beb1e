#include "renderer/tracer.h"

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <cstring>
#include <map>
#include <stdexcept>
#include <tuple>

#include "core/parallel.h"

namespace echolux {
namespace {

/// Smaller meshes are copied for each use, since rays pay to enter an instance.
constexpr size_t least_instanced_triangles = 512;
constexpr size_t packet_size = 16;
/// A lens or emitter that lies exactly on a surface must not meet it: light at no distance is infinite.
constexpr float least_distance_m = 1e-7F;

#if RTC_VERSION_MAJOR >= 4
void intersect(RTCScene scene, RTCRayHit& ray) { rtcIntersect1(scene, &ray); }
void occlude(RTCScene scene, RTCRay& ray) { rtcOccluded1(scene, &ray); }
void intersect(const int* valid, RTCScene scene, RTCRayHit16& rays) { rtcIntersect16(valid, scene, &rays); }
void occlude(const int* valid, RTCScene scene, RTCRay16& rays) { rtcOccluded16(valid, scene, &rays); }
#else
struct Context : RTCIntersectContext {
    Context() : RTCIntersectContext{} { rtcInitIntersectContext(this); }
    RTCIntersectContext* get() { return this; }
};
void intersect(RTCScene scene, RTCRayHit& ray) { rtcIntersect1(scene, Context().get(), &ray); }
void occlude(RTCScene scene, RTCRay& ray) { rtcOccluded1(scene, Context().get(), &ray); }
void intersect(const int* valid, RTCScene scene, RTCRayHit16& rays) {
    rtcIntersect16(valid, scene, Context().get(), &rays);
}
void occlude(const int* valid, RTCScene scene, RTCRay16& rays) { rtcOccluded16(valid, scene, Context().get(), &rays); }
#endif

RTCRay to_embree(const Ray& ray) {
    const auto& [from, along, reach_m] = ray;
    return {from.x, from.y, from.z, least_distance_m, along.x, along.y, along.z, 0, reach_m, UINT32_MAX, 0, 0};
}

/// Returns how many of the rays fit.
size_t fill_packet(std::span<const Ray> rays, RTCRay16& packet, int* valid) {
    for (size_t lane = 0; lane < packet_size; ++lane) {
        const auto& [from, along, reach_m] = rays[std::min(lane, rays.size() - 1)];
        valid[lane] = lane < rays.size() ? -1 : 0;
        std::tie(packet.org_x[lane], packet.org_y[lane], packet.org_z[lane]) = std::tuple(from.x, from.y, from.z);
        std::tie(packet.dir_x[lane], packet.dir_y[lane], packet.dir_z[lane]) = std::tuple(along.x, along.y, along.z);
        std::tie(packet.tnear[lane], packet.tfar[lane], packet.time[lane]) =
            std::tuple(least_distance_m, reach_m, 0.0F);
        std::tie(packet.mask[lane], packet.id[lane], packet.flags[lane]) = std::tuple(UINT32_MAX, 0U, 0U);
    }
    return std::min(packet_size, rays.size());
}

Vec2 mesh_uv(const Prop& prop, uint32_t triangle, float u, float v) {
    if (prop.mesh->uvs.empty()) return {};
    const auto [a, b, c] = prop.mesh->triangles[triangle];
    const std::vector<Vec2>& uvs = prop.mesh->uvs;
    const Vec2 repeat = prop.part->material.texture_repeat;
    return {((1 - u - v) * uvs[a].x + u * uvs[b].x + v * uvs[c].x) * repeat.x,
            ((1 - u - v) * uvs[a].y + u * uvs[b].y + v * uvs[c].y) * repeat.y};
}

/// Longitude and latitude, with the poles on the object's y axis.
Vec2 sphere_uv(const Prop& prop, Vec3 outward) {
    const Vec3 local = normalized(prop.stage_from_object.inverse().direction(outward));
    const Vec2 repeat = prop.part->material.texture_repeat;
    return {(std::atan2(local.x, local.z) / (2 * pi_f) + 0.5F) * repeat.x,
            std::acos(std::clamp(-local.y, -1.0F, 1.0F)) / pi_f * repeat.y};
}

Transform normal_map(const Transform& placement) {
    const auto [x, y, z, origin] = placement.inverse();
    return {{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}, {}};
}

void apply_texture(SurfacePoint& point) {
    if (point && point.prop->part->material.texture)
        point.infrared *= luminance(point.prop->part->material.texture->rgb(point.uv));
}

bool has_cut_outs(const Part& part) { return part.material.texture && part.material.texture->has_cut_outs(); }

void skip_cut_outs(const RTCFilterFunctionNArguments* arguments) {
    const Prop& prop = *static_cast<const Prop*>(arguments->geometryUserPtr);
    for (unsigned lane = 0; lane < arguments->N; ++lane) {
        if (arguments->valid[lane] == 0) continue;
        const RTCHit hit = rtcGetHitFromHitN(arguments->hit, arguments->N, lane);
        const Vec2 uv = prop.mesh != nullptr ? mesh_uv(prop, hit.primID, hit.u, hit.v)
                                             : sphere_uv(prop, {hit.Ng_x, hit.Ng_y, hit.Ng_z});
        if (prop.part->material.texture->is_cut_out(uv)) arguments->valid[lane] = 0;
    }
}

template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, void (*)(Handle)>;

/// One for the process: a device sets up threads and memory pools that renders can share.
RTCDevice device() {
    static RTCDevice instance = rtcNewDevice(nullptr);
    return instance;
}

void check_embree() {
    const RTCError error = rtcGetDeviceError(device());
    if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
    if (error != RTC_ERROR_NONE) throw std::runtime_error("Embree failed with error " + std::to_string(error));
}

Owned<RTCScene> new_scene() {
    Owned<RTCScene> scene(rtcNewScene(device()), rtcReleaseScene);
    rtcSetSceneFlags(scene.get(), RTC_SCENE_FLAG_ROBUST);  // or rays slip between triangles and spoil a label
    return scene;
}

template <typename T>
T* new_buffer(RTCGeometry geometry, RTCBufferType type, RTCFormat format, size_t count) {
    void* buffer = rtcSetNewGeometryBuffer(geometry, type, 0, format, sizeof(T), count);
    check_embree();
    return static_cast<T*>(buffer);
}

Owned<RTCGeometry> mesh_geometry(const Mesh& mesh, const Transform& placement) {
    Owned<RTCGeometry> geometry(rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_TRIANGLE), rtcReleaseGeometry);
    std::ranges::transform(
        mesh.positions_m,
        new_buffer<Vec3>(geometry.get(), RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, mesh.positions_m.size()),
        [&](Vec3 position) { return placement.point(position); });
    std::ranges::copy(mesh.triangles, new_buffer<std::array<uint32_t, 3>>(geometry.get(), RTC_BUFFER_TYPE_INDEX,
                                                                          RTC_FORMAT_UINT3, mesh.triangles.size()));
    return geometry;
}

Owned<RTCGeometry> sphere_geometry(const Sphere& sphere) {
    Owned<RTCGeometry> geometry(rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_SPHERE_POINT), rtcReleaseGeometry);
    const Vec3 center = sphere.center_m.as<float>();
    *new_buffer<std::array<float, 4>>(geometry.get(), RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT4, 1) = {
        center.x, center.y, center.z, static_cast<float>(sphere.radius_m)};
    return geometry;
}

Owned<RTCGeometry> instance_geometry(RTCScene model, const Transform& placement) {
    Owned<RTCGeometry> geometry(rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_INSTANCE), rtcReleaseGeometry);
    std::array<float, 16> rows{};
    std::ranges::copy(placement.matrix(), rows.begin());
    rtcSetGeometryInstancedScene(geometry.get(), model);
    rtcSetGeometryTransform(geometry.get(), 0, RTC_FORMAT_FLOAT3X4_ROW_MAJOR, rows.data());
    return geometry;
}

void attach(RTCScene scene, const Owned<RTCGeometry>& geometry, unsigned id) {
    rtcCommitGeometry(geometry.get());
    rtcAttachGeometryByID(scene, geometry.get(), id);
}

void commit(RTCScene scene) {
    run_isolated([&] {
        rtcCommitScene(scene);
        check_embree();
    });
}

}  // namespace

struct Tracer::Embree {
    std::map<const Mesh*, Owned<RTCScene>> models;
    Owned<RTCScene> scene = new_scene();

    RTCScene model(const Mesh& mesh) {
        if (!models.contains(&mesh)) {
            RTCScene added = models.emplace(&mesh, new_scene()).first->second.get();
            attach(added, mesh_geometry(mesh, {}), 0);
            commit(added);
        }
        return models.at(&mesh).get();
    }

    void add(Prop& prop, unsigned id) {
        const Owned<RTCGeometry> geometry = prop.mesh == nullptr ? sphere_geometry(prop.sphere())
                                            : prop.is_instance
                                                ? instance_geometry(model(*prop.mesh), prop.stage_from_object)
                                                : mesh_geometry(*prop.mesh, prop.stage_from_object);
        if (has_cut_outs(*prop.part)) {
            rtcSetGeometryUserData(geometry.get(), &prop);
            rtcSetGeometryIntersectFilterFunction(geometry.get(), skip_cut_outs);
            rtcSetGeometryOccludedFilterFunction(geometry.get(), skip_cut_outs);
        }
        attach(scene.get(), geometry, id);
    }
};

struct Tracer::Hit : RTCHit {
    float distance_m;
};

Tracer::Tracer(const Scene& scene, const Transform& stage_from_world, double time_s)
    : embree_(std::make_unique<Embree>()) {
    std::map<std::tuple<MaterialType, float, float>, const Scatterer*> known;
    std::map<const Mesh*, int> uses;
    for (uint32_t index = 0; index < scene.objects.size(); ++index) {
        const Object& object = scene.objects[index];
        const Transform placement =
            stage_from_world * object.motion.moved_from_placed(time_s) * object.world_from_object;
        for (const Part& part : object.parts) {
            const Material& material = part.material;
            const Scatterer*& scatterer = known[{material.type, material.roughness, material.refractive_index}];
            if (scatterer == nullptr) scatterer = scatterers_.emplace_back(std::make_unique<Scatterer>(material)).get();
            const Mesh* mesh = part.surface.index() == 0 ? std::get<0>(part.surface).get() : nullptr;
            if (mesh != nullptr && mesh->triangles.empty()) continue;
            props_.push_back({&part, mesh, scatterer, placement, index + 1, false, normal_map(placement)});
            ++uses[mesh];
        }
    }
    for (unsigned id = 0; id < props_.size(); ++id) {
        Prop& prop = props_[id];
        prop.is_instance = prop.mesh != nullptr && uses[prop.mesh] > 1 && !has_cut_outs(*prop.part) &&
                           prop.mesh->triangles.size() >= least_instanced_triangles;
        embree_->add(prop, id);
    }
    commit(embree_->scene.get());
}

Tracer::~Tracer() = default;

bool Tracer::has_specular() const {
    return std::ranges::any_of(scatterers_, [](const auto& scatterer) { return scatterer->is_specular(); });
}

SurfacePoint Tracer::surface_at(const Ray& ray, const Hit& hit) const {
    if (hit.geomID == RTC_INVALID_GEOMETRY_ID) return {};
    const Prop& prop = props_[hit.instID[0] == RTC_INVALID_GEOMETRY_ID ? hit.geomID : hit.instID[0]];
    const Material& material = prop.part->material;
    SurfacePoint point{.prop = &prop,
                       .position = ray.origin + ray.direction * hit.distance_m,
                       .to_viewer = -ray.direction,
                       .infrared = material.color.infrared};
    const Vec3d across{hit.Ng_x, hit.Ng_y, hit.Ng_z};  // its square can underflow a float
    Vec3 outward = normalized(across).as<float>();
    if (prop.is_instance) outward = normalized(prop.normals_from_object.direction(outward));
    float size_m = max_magnitude(ray.origin) + hit.distance_m;
    if (prop.mesh == nullptr) {
        const auto [center_m, radius_m] = prop.sphere();
        const Vec3d radial = normalized(point.position.as<double>() - center_m);
        point.position = (center_m + radial * radius_m).as<float>();
        outward = radial.as<float>();
        size_m += radius_m;
    }
    point.margin_m = 64 * std::numeric_limits<float>::epsilon() * (size_m + 1);
    point.is_front = dot(outward, ray.direction) < 0;
    point.normal = point.face_normal = point.is_front ? outward : -outward;

    if (prop.mesh != nullptr && !prop.mesh->normals.empty()) {
        const auto [a, b, c] = prop.mesh->triangles[hit.primID];
        const std::vector<Vec3>& normals = prop.mesh->normals;
        Vec3 smooth = normalized(prop.normals_from_object.direction(normals[a] * (1 - hit.u - hit.v) +
                                                                    normals[b] * hit.u + normals[c] * hit.v));
        if (dot(smooth, point.face_normal) < 0) smooth = -smooth;
        if (dot(smooth, point.to_viewer) > 0) point.normal = smooth;  // false too for a file's zero normals
    }
    if (material.texture) {
        point.uv = prop.mesh != nullptr ? mesh_uv(prop, hit.primID, hit.u, hit.v) : sphere_uv(prop, outward);
        material.texture->prefetch(point.uv);
    }
    return point;
}

Vec3 SurfacePoint::rgb() const {
    const Material& material = prop->part->material;
    return material.texture ? material.color.rgb * material.texture->rgb(uv) : material.color.rgb;
}

SurfacePoint Tracer::trace(const Ray& ray) const {
    RTCRayHit query{to_embree(ray), {}};
    query.hit.geomID = query.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
    intersect(embree_->scene.get(), query);
    SurfacePoint point = surface_at(ray, {query.hit, query.ray.tfar});
    apply_texture(point);
    return point;
}

bool Tracer::is_blocked(const Ray& ray) const {
    RTCRay query = to_embree(ray);
    occlude(embree_->scene.get(), query);
    return query.tfar < 0;
}

void Tracer::trace(std::span<const Ray> rays, std::vector<SurfacePoint>& points) const {
    points.clear();
    for (size_t first = 0; first < rays.size(); first += packet_size) {
        RTCRayHit16 packet;
        alignas(64) int valid[packet_size];
        const size_t count = fill_packet(rays.subspan(first), packet.ray, valid);
        std::ranges::fill(packet.hit.geomID, RTC_INVALID_GEOMETRY_ID);
        std::ranges::fill(packet.hit.instID[0], RTC_INVALID_GEOMETRY_ID);
        intersect(valid, embree_->scene.get(), packet);
        for (size_t lane = 0; lane < count; ++lane) {
            const RTCHit hit = rtcGetHitFromHitN(reinterpret_cast<RTCHitN*>(&packet.hit), packet_size, lane);
            points.push_back(surface_at(rays[first + lane], {hit, packet.ray.tfar[lane]}));
        }
    }
    std::ranges::for_each(points, apply_texture);  // last, so that the texels have had time to arrive
}

void Tracer::test_blocked(std::span<const Ray> rays, std::vector<uint8_t>& blocked) const {
    blocked.resize(rays.size());
    for (size_t first = 0; first < rays.size(); first += packet_size) {
        RTCRay16 packet;
        alignas(64) int valid[packet_size];
        const size_t count = fill_packet(rays.subspan(first), packet, valid);
        occlude(valid, embree_->scene.get(), packet);
        for (size_t lane = 0; lane < count; ++lane) blocked[first + lane] = packet.tfar[lane] < 0 ? 1 : 0;
    }
}

}  // namespace echolux
