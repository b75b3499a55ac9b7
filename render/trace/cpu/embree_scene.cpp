#include "render/trace/cpu/embree_scene.h"

#include <tbb/parallel_for.h>

#include <map>

#include "kernels/core/error.h"
#include "render/trace/flattening.h"

namespace triptych {
namespace {

constexpr size_t packet_size = 16;
constexpr uint64_t max_repeated_triangles = 4'000'000;
constexpr auto scene_features =
    static_cast<RTCFeatureFlags>(RTC_FEATURE_FLAG_TRIANGLE | RTC_FEATURE_FLAG_INSTANCE |
                                 RTC_FEATURE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS);

/// Embree hands this back to the filter. A ray's id indexes `rays`.
struct Query : RTCRayQueryContext {
    Query(const SceneView& view, const Ray* traced, RayKind traced_kind)
        : scene(view), rays(traced), kind(traced_kind) {
        rtcInitRayQueryContext(this);
    }

    const SceneView& scene;
    const Ray* rays;
    RayKind kind;
};

void filter_hits(const RTCFilterFunctionNArguments* call) {
    const Query& query = *static_cast<const Query*>(call->context);
    RTCHitN* hits = call->hit;
    const unsigned n = call->N;
    for (unsigned i = 0; i < n; ++i) {
        if (!call->valid[i]) continue;
        const uint32_t instance_id = RTCHitN_instID(hits, n, i, 0);
        const bool flattened = instance_id == RTC_INVALID_GEOMETRY_ID;
        const InstanceView& instance =
            query.scene.instances[flattened ? RTCHitN_geomID(hits, n, i) : instance_id];
        const MaterialView& material = query.scene.materials[instance.material];
        if (query.kind != RayKind::scattered && material.culls_back_faces) {
            // Both are in the geometry's own space, where an instance's mirroring is undone.
            const Vec3 normal(RTCHitN_Ng_x(hits, n, i), RTCHitN_Ng_y(hits, n, i),
                              RTCHitN_Ng_z(hits, n, i));
            const Vec3 direction(RTCRayN_dir_x(call->ray, n, i), RTCRayN_dir_y(call->ray, n, i),
                                 RTCRayN_dir_z(call->ray, n, i));
            if ((glm::dot(normal, direction) > 0.0f) != (flattened && instance.mirrored))
                call->valid[i] = 0;
        }
        if (!call->valid[i] || material.alpha_mode == AlphaMode::opaque) continue;
        const Ray& ray = query.rays[RTCRayN_id(call->ray, n, i)];
        if (!is_solid_at(query.scene, instance,
                         instance.first_triangle + RTCHitN_primID(hits, n, i),
                         {RTCHitN_u(hits, n, i), RTCHitN_v(hits, n, i)}, query.kind,
                         ray_seed(ray.origin, ray.direction))) {
            call->valid[i] = 0;
        }
    }
}

RTCRay to_embree(const Ray& ray) {
    return {ray.origin.x,
            ray.origin.y,
            ray.origin.z,
            ray.t_min,
            ray.direction.x,
            ray.direction.y,
            ray.direction.z,
            0.0f,
            ray.t_max,
            ~0u,
            0,
            0};
}

bool is_alpha_tested(const Scene& scene, const Instance& instance) {
    return scene.materials[instance.material].alpha_mode != AlphaMode::opaque;
}

}  // namespace

EmbreeScene::EmbreeScene(const SceneTables& tables)
    : view_(tables.view()), device_(rtcNewDevice(nullptr)) {
    throw_if_failed();
    const auto count_bytes = [](void* total, ssize_t bytes, bool) {
        *static_cast<std::atomic<int64_t>*>(total) += bytes;
        return true;
    };
    rtcSetDeviceMemoryMonitorFunction(device_.get(), count_bytes, &bytes_);

    const Scene& scene = tables.scene();
    for (const Material& material : scene.materials) culls_ |= material.culls_back_faces;
    scene_ = new_scene();
    if (flattening_cost(scene) > max_repeated_triangles) {
        add_instanced(scene);
    } else {
        add_flattened(scene);
    }
    // At the default quality: the spatial splits of a higher one leak rays aimed at vertices.
    rtcCommitScene(scene_.get());
    throw_if_failed();
}

void EmbreeScene::throw_if_failed() const {
    const RTCError error = rtcGetDeviceError(device_.get());
    if (error != RTC_ERROR_NONE)
        throw Error(std::string("Embree failed: ") + rtcGetErrorString(error));
}

EmbreeScene::ScenePointer EmbreeScene::new_scene() const {
    ScenePointer scene(rtcNewScene(device_.get()));
    rtcSetSceneFlags(scene.get(),
                     RTC_SCENE_FLAG_ROBUST | RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS);
    return scene;
}

EmbreeScene::GeometryPointer EmbreeScene::new_triangles(const Mesh& mesh, const Affine& transform,
                                                        bool alpha_tested) const {
    GeometryPointer geometry(rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE));
    auto* positions = static_cast<Vec3*>(
        rtcSetNewGeometryBuffer(geometry.get(), RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                sizeof(Vec3), mesh.positions.size()));
    throw_if_failed();
    tbb::parallel_for(size_t{0}, mesh.positions.size(), [&](size_t i) {
        positions[i] = transform_point(transform, mesh.positions[i]);
    });
    rtcSetSharedGeometryBuffer(geometry.get(), RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                               mesh.indices.data(), 0, sizeof(glm::uvec3), mesh.primitive_count());
    rtcSetGeometryEnableFilterFunctionFromArguments(geometry.get(), alpha_tested);
    rtcCommitGeometry(geometry.get());
    return geometry;
}

void EmbreeScene::add_flattened(const Scene& scene) {
    for (uint32_t i = 0; i < scene.instances.size(); ++i) {
        const Instance& instance = scene.instances[i];
        if (view_.instances[i].first_triangle == view_.instances[i].end_triangle) continue;
        const auto geometry = new_triangles(scene.mesh_of(instance), instance.to_world,
                                            is_alpha_tested(scene, instance));
        rtcAttachGeometryByID(scene_.get(), geometry.get(), i);
    }
}

void EmbreeScene::add_instanced(const Scene& scene) {
    std::map<std::pair<uint32_t, bool>, ScenePointer> prototypes;
    for (uint32_t i = 0; i < scene.instances.size(); ++i) {
        const Instance& instance = scene.instances[i];
        if (view_.instances[i].first_triangle == view_.instances[i].end_triangle) continue;
        const bool alpha_tested = is_alpha_tested(scene, instance);
        // An instance is entered through its inverse transform, which a flattening one lacks.
        if (glm::determinant(glm::dmat3(glm::mat3(instance.to_world))) == 0.0) {
            rtcAttachGeometryByID(
                scene_.get(),
                new_triangles(scene.mesh_of(instance), instance.to_world, alpha_tested).get(), i);
            continue;
        }
        ScenePointer& prototype = prototypes[{instance.mesh, alpha_tested}];
        if (!prototype) {
            prototype = new_scene();
            rtcAttachGeometry(
                prototype.get(),
                new_triangles(scene.mesh_of(instance), Affine(1.0f), alpha_tested).get());
            rtcCommitScene(prototype.get());
        }
        const GeometryPointer geometry(rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_INSTANCE));
        rtcSetGeometryInstancedScene(geometry.get(), prototype.get());
        rtcSetGeometryTransform(geometry.get(), 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR,
                                &instance.to_world);
        rtcCommitGeometry(geometry.get());
        rtcAttachGeometryByID(scene_.get(), geometry.get(), i);
    }
}

uint32_t EmbreeScene::triangle_number(uint32_t instance_id, uint32_t geometry_id,
                                      uint32_t primitive) const {
    return view_.instances[instance_id == RTC_INVALID_GEOMETRY_ID ? geometry_id : instance_id]
               .first_triangle +
           primitive;
}

void EmbreeScene::intersect(std::span<const Ray> rays, RayKind kind, std::span<Hit> hits) const {
    if (kind == RayKind::scattered) {
        for (size_t i = 0; i < rays.size(); ++i) hits[i] = intersect_one(rays[i]);
        return;
    }
    for (size_t first = 0; first < rays.size(); first += packet_size) {
        intersect_packet(rays.subspan(first, std::min(packet_size, rays.size() - first)), kind,
                         hits.subspan(first));
    }
}

Hit EmbreeScene::intersect_one(const Ray& ray) const {
    Query query(view_, &ray, RayKind::scattered);
    RTCIntersectArguments arguments{RTC_RAY_QUERY_FLAG_INCOHERENT, scene_features, &query,
                                    filter_hits};
    RTCRayHit result{to_embree(ray), {.geomID = RTC_INVALID_GEOMETRY_ID}};
    rtcIntersect1(scene_.get(), &result, &arguments);
    const RTCHit& hit = result.hit;
    if (hit.geomID == RTC_INVALID_GEOMETRY_ID) return {};
    return {
        result.ray.tfar, {hit.u, hit.v}, triangle_number(hit.instID[0], hit.geomID, hit.primID)};
}

void EmbreeScene::intersect_packet(std::span<const Ray> rays, RayKind kind,
                                   std::span<Hit> hits) const {
    alignas(64) std::array<int, packet_size> valid{};
    RTCRayHit16 packet{};
    for (uint32_t i = 0; i < rays.size(); ++i) {
        valid[i] = -1;
        packet.ray.org_x[i] = rays[i].origin.x;
        packet.ray.org_y[i] = rays[i].origin.y;
        packet.ray.org_z[i] = rays[i].origin.z;
        packet.ray.dir_x[i] = rays[i].direction.x;
        packet.ray.dir_y[i] = rays[i].direction.y;
        packet.ray.dir_z[i] = rays[i].direction.z;
        packet.ray.tnear[i] = rays[i].t_min;
        packet.ray.tfar[i] = rays[i].t_max;
        packet.ray.mask[i] = ~0u;
        packet.ray.id[i] = i;
        packet.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
    }
    Query query(view_, rays.data(), kind);
    const auto flags = culls_ ? RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER : RTC_RAY_QUERY_FLAG_NONE;
    RTCIntersectArguments arguments{
        static_cast<RTCRayQueryFlags>(flags | RTC_RAY_QUERY_FLAG_COHERENT), scene_features, &query,
        filter_hits};
    rtcIntersect16(valid.data(), scene_.get(), &packet, &arguments);
    const RTCHit16& found = packet.hit;
    for (size_t i = 0; i < rays.size(); ++i) {
        hits[i] = {};
        if (found.geomID[i] == RTC_INVALID_GEOMETRY_ID) continue;
        hits[i] = {packet.ray.tfar[i],
                   {found.u[i], found.v[i]},
                   triangle_number(found.instID[0][i], found.geomID[i], found.primID[i])};
    }
}

bool EmbreeScene::occluded(const Ray& ray) const {
    Query query(view_, &ray, RayKind::scattered);
    RTCOccludedArguments arguments{RTC_RAY_QUERY_FLAG_INCOHERENT, scene_features, &query,
                                   filter_hits};
    RTCRay result = to_embree(ray);
    rtcOccluded1(scene_.get(), &result, &arguments);
    return result.tfar < 0.0f;
}

}  // namespace triptych
