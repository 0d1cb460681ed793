#include "embree.h"

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

enum { PACKET = 16 };

#if RTC_VERSION_MAJOR >= 4
typedef struct RTCIntersectArguments Options;
typedef struct RTCOccludedArguments OcclusionOptions;
#define init_occlusion_options rtcInitOccludedArguments
#define init_options rtcInitIntersectArguments
#define COHERENT RTC_RAY_QUERY_FLAG_COHERENT
#define intersect_one(scene, query, options) rtcIntersect1(scene, query, options)
#define occlude_one(scene, ray, options) rtcOccluded1(scene, ray, NULL)
#define intersect_packet(valid, scene, query, options) rtcIntersect16(valid, scene, query, options)
#define occlude_packet(valid, scene, rays, options) rtcOccluded16(valid, scene, rays, options)
#else
typedef struct RTCIntersectContext Options, OcclusionOptions;
#define init_occlusion_options rtcInitIntersectContext
#define init_options rtcInitIntersectContext
#define COHERENT RTC_INTERSECT_CONTEXT_FLAG_COHERENT
#define intersect_one(scene, query, options) rtcIntersect1(scene, options, query)
#define occlude_one(scene, ray, options) rtcOccluded1(scene, options, ray)
#define intersect_packet(valid, scene, query, options) rtcIntersect16(valid, scene, options, query)
#define occlude_packet(valid, scene, rays, options) rtcOccluded16(valid, scene, options, rays)
#endif

const char rl_embree_version[] = RTC_VERSION_STRING;

struct RlEmbree {
    RTCDevice device;
    RTCScene top;
    uint32_t blas_count;
    RTCScene *blases;
};

static RTCScene new_scene(RTCDevice device) {
    RTCScene scene = rtcNewScene(device);
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);
    rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_MEDIUM);
    return scene;
}

static void attach(RTCScene scene, RTCGeometry geometry, uint32_t index) {
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(scene, geometry, index);
    rtcReleaseGeometry(geometry);
}

static RTCGeometry new_mesh(RTCDevice device, const RlGeometry *geometry) {
    RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    float *vertices = rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                              3 * sizeof(float), geometry->vertex_count);
    uint32_t *indices = rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                                3 * sizeof(uint32_t), geometry->primitive_count);
    if (!vertices || !indices)
        return mesh; /* The device keeps the error. */
    memcpy(vertices, geometry->vertices, 3 * sizeof(float) * geometry->vertex_count);
    for (uint32_t i = 0; i < 3 * geometry->primitive_count; i++)
        indices[i] = geometry->indices ? geometry->indices[i] : i;
    return mesh;
}

static void add_instances(RlEmbree *embree, const RlTlas *tlas) {
    for (uint32_t i = 0; i < tlas->instance_count; i++) {
        const RlInstance *instance = &tlas->instances[i];
        if (rl_instance_state(instance) != RL_STATE_ACTIVE ||
            !isnormal(rl_transform_determinant(instance->transform)))
            continue;
        RTCGeometry geometry = rtcNewGeometry(embree->device, RTC_GEOMETRY_TYPE_INSTANCE);
        rtcSetGeometryInstancedScene(geometry, embree->blases[instance->blas]);
        rtcSetGeometryTransform(geometry, 0, RTC_FORMAT_FLOAT3X4_ROW_MAJOR, instance->transform);
        attach(embree->top, geometry, i);
    }
}

static bool check_device(RTCDevice device, GError **error) {
    enum RTCError code = rtcGetDeviceError(device);
    return code == RTC_ERROR_NONE || rl_fail(error, RL_ERROR_IO, "Embree reports error %d", code);
}

RlEmbree *rl_embree_new(const RlCapture *capture, unsigned threads, GError **error) {
    g_autofree char *settings = g_strdup_printf("threads=%u", threads);
    RTCDevice device = rtcNewDevice(settings);
    if (!device && !check_device(NULL, error))
        return NULL;
    RlEmbree *embree = g_new0(RlEmbree, 1);
    embree->device = device;
    embree->blas_count = capture->blas_count;
    embree->blases = g_new(RTCScene, capture->blas_count);
    for (uint32_t i = 0; i < capture->blas_count; i++) {
        const RlBlas *blas = capture->blases[i];
        embree->blases[i] = new_scene(embree->device);
        for (uint32_t g = 0; blas->kind == RL_TRIANGLES && g < blas->geometry_count; g++)
            if (blas->geometries[g].primitive_count > 0 && blas->geometries[g].vertex_count > 0)
                attach(embree->blases[i], new_mesh(embree->device, &blas->geometries[g]), g);
    }
    embree->top = new_scene(embree->device);
    add_instances(embree, capture->tlases[0]);
    return embree;
}

void rl_embree_free(RlEmbree *embree) {
    rtcReleaseScene(embree->top);
    for (uint32_t i = 0; i < embree->blas_count; i++)
        rtcReleaseScene(embree->blases[i]);
    rtcReleaseDevice(embree->device);
    g_free(embree->blases);
    g_free(embree);
}

bool rl_embree_build(RlEmbree *embree, GError **error) {
    for (uint32_t i = 0; i < embree->blas_count; i++)
        rtcCommitScene(embree->blases[i]);
    rtcCommitScene(embree->top);
    return check_device(embree->device, error);
}

void rl_embree_trace(const RlEmbree *embree, const RlRay *rays, size_t count, RlEmbreeHit *hits) {
    Options options;
    init_options(&options);
    for (size_t i = 0; i < count; i++) {
        const float *o = rays[i].origin, *d = rays[i].direction;
        struct RTCRayHit query;
        query.ray = (struct RTCRay){o[0], o[1], o[2], rays[i].t_min, d[0],
                                    d[1], d[2], 0,    rays[i].t_max, UINT32_MAX};
        if (rays[i].flags & RL_RAY_TERMINATE_ON_FIRST_HIT) {
            occlude_one(embree->top, &query.ray, &options);
            hits[i].found = query.ray.tfar < 0;
            continue;
        }
        query.hit = (struct RTCHit){.geomID = RTC_INVALID_GEOMETRY_ID};
        intersect_one(embree->top, &query, &options);
        hits[i] = (RlEmbreeHit){.found = query.hit.geomID != RTC_INVALID_GEOMETRY_ID,
                                .t = query.ray.tfar,
                                .u = query.hit.u,
                                .v = query.hit.v,
                                .instance = query.hit.instID[0],
                                .geometry = query.hit.geomID,
                                .primitive = query.hit.primID};
    }
}

static void set_lane(struct RTCRayHit16 *query, size_t lane, const RlRay *ray) {
    query->ray.org_x[lane] = ray->origin[0];
    query->ray.org_y[lane] = ray->origin[1];
    query->ray.org_z[lane] = ray->origin[2];
    query->ray.dir_x[lane] = ray->direction[0];
    query->ray.dir_y[lane] = ray->direction[1];
    query->ray.dir_z[lane] = ray->direction[2];
    query->ray.tnear[lane] = ray->t_min;
    query->ray.tfar[lane] = ray->t_max;
    query->ray.mask[lane] = UINT32_MAX;
    query->hit.geomID[lane] = RTC_INVALID_GEOMETRY_ID;
}

void rl_embree_trace_packets(const RlEmbree *embree, const RlRay *rays, size_t count,
                             RlEmbreeHit *hits) {
    Options options;
    init_options(&options);
    OcclusionOptions occlusion;
    init_occlusion_options(&occlusion);
    options.flags = occlusion.flags = COHERENT;
    struct RTCRayHit16 query = {0};
    for (size_t first = 0; first < count; first += PACKET) {
        size_t lanes = MIN(count - first, PACKET);
        _Alignas(64) int valid[PACKET] = {0};
        bool only_occlusion = true;
        for (size_t lane = 0; lane < lanes; lane++) {
            valid[lane] = -1;
            only_occlusion &= (rays[first + lane].flags & RL_RAY_TERMINATE_ON_FIRST_HIT) != 0;
            set_lane(&query, lane, &rays[first + lane]);
        }
        if (only_occlusion) {
            occlude_packet(valid, embree->top, &query.ray, &occlusion);
            for (size_t lane = 0; lane < lanes; lane++)
                hits[first + lane].found = query.ray.tfar[lane] < 0;
            continue;
        }
        intersect_packet(valid, embree->top, &query, &options);
        for (size_t lane = 0; lane < lanes; lane++)
            hits[first + lane] =
                (RlEmbreeHit){.found = query.hit.geomID[lane] != RTC_INVALID_GEOMETRY_ID,
                              .t = query.ray.tfar[lane],
                              .u = query.hit.u[lane],
                              .v = query.hit.v[lane],
                              .instance = query.hit.instID[0][lane],
                              .geometry = query.hit.geomID[lane],
                              .primitive = query.hit.primID[lane]};
    }
}
