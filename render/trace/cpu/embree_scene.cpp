#include "render/trace/cpu/embree_scene.h"

#include <tbb/parallel_for.h>

#include "kernels/core/error.h"
#include "render/core/cpu_dispatch.h"

namespace triptych {
namespace {

using bvh::TreePlan;

constexpr size_t packet_size = 16;
constexpr uint64_t max_repeated_triangles = 4'000'000;

/// Embree hands this back to the callbacks. A ray's id indexes the arrays.
struct Query : RTCRayQueryContext {
    Query(const SceneView& view, const uint32_t* firsts, RayKind ray_kind,
          std::span<const Ray> traced, Hit* found)
        : scene(view), first_triangles(firsts), kind(ray_kind), rays(traced.data()), hits(found) {
        rtcInitRayQueryContext(this);
        for (size_t i = 0; i < traced.size(); ++i) {
            sheared[i] = {rays[i].origin, rays[i].direction};
            hits[i] = {.t = rays[i].t_max};
        }
    }

    const SceneView& scene;
    const uint32_t* first_triangles;
    RayKind kind;
    const Ray* rays;
    Hit* hits;
    std::array<ShearedRay, packet_size> sheared;
};

/// Records a nearer hit for each active ray of a packet, and calls `on_hit` with the ray's reach.
template <class OnHit>
void test_triangle(const int* valid, void* part, unsigned primitive, RTCRayQueryContext* context,
                   RTCRayN* packet, unsigned n, OnHit on_hit) {
    const Query& query = *static_cast<const Query*>(context);
    const PackedTriangle& triangle =
        static_cast<const EmbreeScene::Part*>(part)->triangles[primitive];
    const bool in_instance = query.instID[0] != RTC_INVALID_GEOMETRY_ID;
    const uint32_t number = primitive + (in_instance ? query.first_triangles[query.instID[0]] : 0);
    for (unsigned i = 0; i < n; ++i) {
        if (!valid[i]) continue;
        const unsigned id = RTCRayN_id(packet, n, i);
        const auto in_mesh_space = [&] {
            return ShearedRay({RTCRayN_org_x(packet, n, i), RTCRayN_org_y(packet, n, i),
                               RTCRayN_org_z(packet, n, i)},
                              {RTCRayN_dir_x(packet, n, i), RTCRayN_dir_y(packet, n, i),
                               RTCRayN_dir_z(packet, n, i)});
        };
        const TriangleCrossing crossing =
            (in_instance ? in_mesh_space() : query.sheared[id]).cross(triangle);
        const Ray& ray = query.rays[id];
        if (!(crossing.t > ray.t_min) || !is_nearer(crossing.t, number, query.hits[id])) continue;
        if (!stops_ray(query.scene, query.kind, crossing, number, ray.origin, ray.direction))
            continue;
        query.hits[id] = {crossing.t, crossing.barycentrics, number};
        on_hit(RTCRayN_tfar(packet, n, i), crossing.t);
    }
}

TRIPTYCH_CPU_DISPATCH void intersect_triangle(const RTCIntersectFunctionNArguments* call) {
    const auto shorten = [](float& reach, float t) { reach = t; };
    RTCRayN* rays = RTCRayHitN_RayN(call->rayhit, call->N);
    if (call->N == 1)
        return test_triangle(call->valid, call->geometryUserPtr, call->primID, call->context, rays,
                             1, shorten);
    test_triangle(call->valid, call->geometryUserPtr, call->primID, call->context, rays, call->N,
                  shorten);
}

TRIPTYCH_CPU_DISPATCH void occlude_by_triangle(const RTCOccludedFunctionNArguments* call) {
    test_triangle(call->valid, call->geometryUserPtr, call->primID, call->context, call->ray, 1,
                  [](float& reach, float) { reach = -infinity; });
}

void bound_triangle(const RTCBoundsFunctionArguments* call) {
    const auto& part = *static_cast<const EmbreeScene::Part*>(call->geometryUserPtr);
    const auto& [x, y, z] = part.triangles[call->primID].axes;
    const Corners p{{x.corners.x, y.corners.x, z.corners.x},
                    {x.corners.y, y.corners.y, z.corners.y},
                    {x.corners.z, y.corners.z, z.corners.z}};
    Box box;
    if (has_area(p)) {
        box = {min_of(p.a, min_of(p.b, p.c)) - part.margin,
               max_of(p.a, max_of(p.b, p.c)) + part.margin};
    }
    *call->bounds_o = {box.lower.x, box.lower.y, box.lower.z, 0.0f,
                       box.upper.x, box.upper.y, box.upper.z, 0.0f};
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

void intersect_packet(RTCScene scene, std::span<const Ray> rays, Query& query) {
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
    }
    // Not marked coherent: that culls by a frustum, which loses rays that run along an axis plane.
    RTCIntersectArguments arguments{RTC_RAY_QUERY_FLAG_INCOHERENT, RTC_FEATURE_FLAG_ALL, &query};
    rtcIntersect16(valid.data(), scene, &packet, &arguments);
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

    const TreePlan plan = plan_trees(tables, view_, max_repeated_triangles);
    parts_.resize(plan.parts.size());
    std::vector<ScenePointer> built(parts_.size());
    for (size_t i = 0; i < parts_.size(); ++i) built[i] = build_part(plan.parts[i], parts_[i]);
    scene_ = plan.placements.empty() ? std::move(built.front()) : build_top(plan, built);
    throw_if_failed();
}

void EmbreeScene::throw_if_failed() const {
    const RTCError error = rtcGetDeviceError(device_.get());
    if (error != RTC_ERROR_NONE)
        throw Error(std::string("Embree failed: ") + rtcGetErrorString(error));
}

EmbreeScene::ScenePointer EmbreeScene::build_part(const TreePlan::Part& planned, Part& part) {
    const TriangleSource& source = planned.source;
    part.triangles.resize(source.count);
    // Embree's box test for custom primitives is not conservative. This covers its rounding for
    // rays that start within several times the part's reach.
    part.margin = 0x1p-19f * max_component(max_of(glm::abs(planned.bounds.lower),
                                                  glm::abs(planned.bounds.upper)));
    tbb::parallel_for(0u, source.count, [&](uint32_t i) { part.triangles[i] = source.packed(i); });
    bytes_ += static_cast<int64_t>(std::span(part.triangles).size_bytes());

    const GeometryPointer geometry(rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_USER));
    rtcSetGeometryUserPrimitiveCount(geometry.get(), source.count);
    rtcSetGeometryUserData(geometry.get(), &part);
    rtcSetGeometryBoundsFunction(geometry.get(), bound_triangle, nullptr);
    rtcSetGeometryIntersectFunction(geometry.get(), intersect_triangle);
    rtcSetGeometryOccludedFunction(geometry.get(), occlude_by_triangle);
    rtcCommitGeometry(geometry.get());
    ScenePointer scene(rtcNewScene(device_.get()));
    rtcAttachGeometry(scene.get(), geometry.get());
    rtcCommitScene(scene.get());
    return scene;
}

EmbreeScene::ScenePointer EmbreeScene::build_top(const TreePlan& plan,
                                                 std::span<const ScenePointer> parts) {
    ScenePointer scene(rtcNewScene(device_.get()));
    for (const TreePlan::Placement& placed : plan.placements) {
        const GeometryPointer geometry(rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_INSTANCE));
        rtcSetGeometryInstancedScene(geometry.get(), parts[placed.part].get());
        rtcSetGeometryTransform(geometry.get(), 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR,
                                &placed.to_world);
        rtcCommitGeometry(geometry.get());
        rtcAttachGeometryByID(scene.get(), geometry.get(), first_triangles_.size());
        first_triangles_.push_back(placed.first_triangle);
    }
    rtcCommitScene(scene.get());
    return scene;
}

void EmbreeScene::intersect(std::span<const Ray> rays, RayKind kind, std::span<Hit> hits) const {
    const size_t step = kind == RayKind::scattered ? 1 : packet_size;
    for (size_t first = 0; first < rays.size(); first += step) {
        const std::span<const Ray> group = rays.subspan(first, std::min(step, rays.size() - first));
        Query query(view_, first_triangles_.data(), kind, group, &hits[first]);
        if (step > 1) {
            intersect_packet(scene_.get(), group, query);
        } else {
            RTCIntersectArguments arguments{RTC_RAY_QUERY_FLAG_INCOHERENT, RTC_FEATURE_FLAG_ALL,
                                            &query};
            RTCRayHit single{to_embree(group.front())};
            rtcIntersect1(scene_.get(), &single, &arguments);
        }
    }
}

bool EmbreeScene::occluded(const Ray& ray) const {
    Hit hit;
    Query query(view_, first_triangles_.data(), RayKind::scattered, {&ray, 1}, &hit);
    RTCOccludedArguments arguments{RTC_RAY_QUERY_FLAG_INCOHERENT, RTC_FEATURE_FLAG_ALL, &query};
    RTCRay single = to_embree(ray);
    rtcOccluded1(scene_.get(), &single, &arguments);
    return hit.found();
}

}  // namespace triptych
