#include "analyze/frame/location.h"

#include "core/model/objects.h"

#include <string.h>

static const char *const pane_names[RL_PANE_COUNT] = {
    [RL_PANE_SUMMARY] = "summary",
    [RL_PANE_SYSTEM_INFORMATION] = "system-information",
    [RL_PANE_ADVISOR] = "advisor",
    [RL_PANE_COMPARE] = "compare",
    [RL_PANE_TLAS_VIEWER] = "tlas-viewer",
    [RL_PANE_TLAS_INSTANCES] = "tlas-instances",
    [RL_PANE_BLAS_LIST] = "blas-list",
    [RL_PANE_TLAS_PROPERTIES] = "tlas-properties",
    [RL_PANE_BLAS_VIEWER] = "blas-viewer",
    [RL_PANE_BLAS_INSTANCES] = "blas-instances",
    [RL_PANE_BLAS_TRIANGLES] = "blas-triangles",
    [RL_PANE_BLAS_GEOMETRIES] = "blas-geometries",
    [RL_PANE_BLAS_PROPERTIES] = "blas-properties",
    [RL_PANE_RAY_DISPATCHES] = "ray-dispatches",
    [RL_PANE_RAY_INSPECTOR] = "ray-inspector",
};

const char *rl_pane_name(RlPaneId pane) {
    return pane_names[pane];
}

bool rl_pane_from_name(const char *name, RlPaneId *pane) {
    for (unsigned i = 0; i < RL_PANE_COUNT; i++)
        if (g_ascii_strcasecmp(name, pane_names[i]) == 0) {
            *pane = (RlPaneId)i;
            return true;
        }
    return false;
}

RlLocation rl_location_pane(RlPaneId pane) {
    RlLocation location;
    memset(&location, 0xFF, sizeof location); /* RL_NONE in every field. */
    location.pane = pane;
    return location;
}

RlLocation rl_location_structure(RlTarget target) {
    return target.is_blas ? rl_location_primitive(target.index, RL_NONE, RL_NONE)
                          : rl_location_instance(target.index, RL_NONE);
}

RlLocation rl_location_instance(uint32_t tlas, uint32_t instance) {
    RlLocation location = rl_location_pane(RL_PANE_TLAS_VIEWER);
    location.tlas = tlas;
    location.instance = instance;
    return location;
}

RlLocation rl_location_primitive(uint32_t blas, uint32_t geometry, uint32_t primitive) {
    RlLocation location = rl_location_pane(RL_PANE_BLAS_VIEWER);
    location.blas = blas;
    location.geometry = geometry;
    location.primitive = primitive;
    return location;
}

RlLocation rl_location_dispatch(uint32_t dispatch) {
    RlLocation location = rl_location_pane(RL_PANE_RAY_DISPATCHES);
    location.dispatch = dispatch;
    return location;
}

RlLocation rl_location_ray(uint32_t dispatch, uint32_t launch, uint32_t ray) {
    RlLocation location = rl_location_pane(RL_PANE_RAY_INSPECTOR);
    location.dispatch = dispatch;
    location.launch = launch;
    location.ray = ray;
    return location;
}

bool rl_location_equal(const RlLocation *a, const RlLocation *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

/* Moves one field of a chain such as BLAS, geometry, primitive. `*kept` stays true while the
 * fields before it are unchanged, which is what lets this one keep its value. */
static void follow_field(uint32_t *field, uint32_t linked, uint32_t count, bool *kept) {
    uint32_t before = *field;
    *field = linked != RL_NONE ? linked : *kept ? before : RL_NONE;
    if (*field >= count)
        *field = RL_NONE;
    *kept = *kept && *field == before;
}

static void follow_owner(uint32_t *field, uint32_t linked, uint32_t count, bool *kept) {
    *kept = true;
    follow_field(field, linked, count, kept);
    if (*field == RL_NONE && count > 0)
        *field = 0;
}

static uint32_t first_live_blas(const RlCapture *capture) {
    for (uint32_t i = 0; i < capture->blas_count; i++)
        if (rl_capture_is_live(capture, (RlTarget){true, i}))
            return i;
    return RL_NONE;
}

RlLocation rl_location_follow(const RlCapture *capture, const RlLocation *current,
                              const RlLocation *link) {
    RlLocation next = *current;
    next.pane = link->pane;
    next.finding = link->finding;
    bool kept;

    follow_owner(&next.tlas, link->tlas, capture->tlas_count, &kept);
    const RlTlas *tlas = next.tlas != RL_NONE ? capture->tlases[next.tlas] : NULL;
    /* An outline cannot check what is inside a structure, so it lets that through. */
    uint32_t unchecked = capture->outline ? RL_NONE : 0;
    follow_field(&next.instance, link->instance,
                 tlas && tlas->instances ? tlas->instance_count : unchecked, &kept);

    if (next.blas == RL_NONE && link->blas == RL_NONE)
        next.blas = first_live_blas(capture);
    follow_owner(&next.blas, link->blas, capture->blas_count, &kept);
    const RlBlas *blas = next.blas != RL_NONE ? capture->blases[next.blas] : NULL;
    bool has_geometries = blas && blas->geometries;
    follow_field(&next.geometry, link->geometry, has_geometries ? blas->geometry_count : unchecked,
                 &kept);
    follow_field(&next.primitive, link->primitive,
                 has_geometries && next.geometry != RL_NONE
                     ? blas->geometries[next.geometry].primitive_count
                     : unchecked,
                 &kept);

    follow_owner(&next.dispatch, link->dispatch, capture->dispatch_count, &kept);
    follow_field(
        &next.launch, link->launch,
        next.dispatch != RL_NONE ? rl_dispatch_launches(&capture->dispatches[next.dispatch]) : 0,
        &kept);
    follow_field(&next.ray, link->ray, next.launch != RL_NONE ? RL_NONE : 0, &kept);
    return next;
}
