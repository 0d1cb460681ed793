#include "analyze/advisor/views.h"

#include "analyze/frame/overlap.h"
#include "base/random.h"

#include <cglm/vec3.h>
#include <float.h>

enum {
    VIEW_SIDE = 96,
    VIEWS_ACROSS = 4,
    VIEWS = VIEWS_ACROSS * VIEWS_ACROSS,
    SIDE = VIEW_SIDE * VIEWS_ACROSS,
    ATTEMPTS = 64,
};

static const float half_slope = 0.5F; /* A field of view of 53 degrees. */

typedef struct {
    uint32_t tlas;
    vec3 eye, forward, right, up;
} View;

/* A TLAS's chance goes by its instances, so a tiny one for a preview does not get half the rays. */
static uint32_t pick_tlas(const RlCapture *capture, const RlTlasScope *scope, RlRandom *random) {
    uint64_t total = 0;
    for (uint32_t t = 0; t < capture->tlas_count; t++)
        total += rl_scope_counts(&scope[t]) ? capture->tlases[t]->tally.instances : 0;
    uint64_t chosen = total ? rl_random_next(random) % total : 0;
    for (uint32_t t = 0; t < capture->tlas_count; t++) {
        if (!rl_scope_counts(&scope[t]))
            continue;
        if (chosen < capture->tlases[t]->tally.instances)
            return t;
        chosen -= capture->tlases[t]->tally.instances;
    }
    return RL_NONE;
}

static RlBox pick_instance_box(const RlCapture *capture, const RlTlas *tlas, RlRandom *random) {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        const RlInstance *instance =
            &tlas->instances[rl_random_below(random, tlas->instance_count)];
        RlBox box = rl_instance_box(capture, instance);
        if (rl_instance_state(instance) == RL_STATE_ACTIVE && rl_box_diagonal(&box) > 0)
            return box;
    }
    return tlas->base.bounds;
}

/* Half of the views take in the whole TLAS, and half stand near one of its instances. */
static View make_view(const RlCapture *capture, const RlTlasScope *scope, unsigned number) {
    RlRandom random = rl_random_seed(number + 1);
    View view = {.tlas = pick_tlas(capture, scope, &random)};
    float height = rl_random_range(&random, -0.9F, 0.9F);
    float angle = rl_random_range(&random, 0, 2 * GLM_PIf), radius = sqrtf(1 - height * height);
    glm_vec3_copy((vec3){radius * cosf(angle), height, radius * sinf(angle)}, view.forward);
    glm_vec3_crossn(view.forward, (vec3){0, 1, 0}, view.right);
    glm_vec3_cross(view.right, view.forward, view.up);
    if (view.tlas == RL_NONE)
        return view;
    const RlTlas *tlas = capture->tlases[view.tlas];
    RlBox box = number % 2 ? pick_instance_box(capture, tlas, &random) : tlas->base.bounds;
    if (!rl_box_is_empty(&box)) {
        rl_box_center(&box, view.eye);
        float distance = rl_random_range(&random, 0.5F, 1) * (float)rl_box_diagonal(&box);
        glm_vec3_muladds(view.forward, -distance, view.eye);
    }
    return view;
}

static RlRayRecord make_ray(View *view, uint32_t x, uint32_t y) {
    RlRayRecord record = {
        .ray = {.t_max = FLT_MAX, .mask = 0xFF}, .launch = y * SIDE + x, .tlas = view->tlas};
    float across = ((float)(x % VIEW_SIDE) + 0.5F) / VIEW_SIDE * 2 - 1;
    float down = ((float)(y % VIEW_SIDE) + 0.5F) / VIEW_SIDE * 2 - 1;
    glm_vec3_copy(view->eye, record.ray.origin);
    glm_vec3_copy(view->forward, record.ray.direction);
    glm_vec3_muladds(view->right, across * half_slope, record.ray.direction);
    glm_vec3_muladds(view->up, -down * half_slope, record.ray.direction);
    return record;
}

RlCapture *rl_capture_with_views_of(const RlCapture *base, const RlTlasScope *scope, RlJob *job,
                                    GError **error) {
    View views[VIEWS];
    for (unsigned i = 0; i < VIEWS; i++)
        views[i] = make_view(base, scope, i);
    size_t count = views[0].tlas == RL_NONE ? 0 : (size_t)SIDE * SIDE;
    g_autofree RlRayRecord *rays = rl_try_new(RlRayRecord, count, "rays", error);
    g_autoptr(RlCapture) capture = rays ? rl_capture_derive(base, error) : NULL;
    if (!capture)
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t x = i % SIDE, y = i / SIDE;
        rays[i] = make_ray(&views[y / VIEW_SIDE * VIEWS_ACROSS + x / VIEW_SIDE], x, y);
    }
    RlRaySource *source = rl_ray_source_new_from_rays(rays, count, NULL, error);
    if (!source)
        return NULL;
    capture->dispatches = g_renew(RlDispatch, capture->dispatches, capture->dispatch_count + 1);
    capture->dispatches[capture->dispatch_count++] = (RlDispatch){
        .api = g_strdup(rl_capture_is_directx(base) ? "DispatchRays" : "vkCmdTraceRaysKHR"),
        .markers = g_strsplit("Sampled views", "/", -1),
        .width = SIDE,
        .height = SIDE,
        .depth = 1,
        .simulated = true,
        .source = source};
    return rl_capture_finish(capture, job, error) ? g_steal_pointer(&capture) : NULL;
}

RlCapture *rl_capture_with_sampled_views(const RlCapture *capture, RlJob *job, GError **error) {
    g_autofree RlTlasScope *scope = rl_scope_without_rays(capture, error);
    return scope ? rl_capture_with_views_of(capture, scope, job, error) : NULL;
}
