#include "load/formats/rra/brute-force.h"

#include "base/random.h"
#include "load/formats/load.h"

RlTracer *rl_open_tracer(const char *path, const char *hardware) {
    g_autoptr(GError) error = NULL;
    g_autoptr(RlJob) job = rl_job_new(1);
    g_autoptr(RlCapture) capture = rl_capture_load(path, RL_LOAD_FULL, job, &error);
    g_assert_no_error(error);
    g_autoptr(RlScene) scene = rl_scene_build(capture, rl_hardware_find(hardware), job, &error);
    g_assert_no_error(error);
    return rl_tracer_new(scene, RL_KERNEL_AUTO, job, NULL);
}

static void point_in(const RlBox *box, float margin, RlRandom *random, float point[3]) {
    for (int axis = 0; axis < 3; axis++)
        point[axis] = rl_random_range(random, box->min[axis] - margin, box->max[axis] + margin);
}

static void point_on_primitive(const RlCapture *capture, const RlTlas *tlas, RlRandom *random,
                               float point[3]) {
    const RlInstance *instance = &tlas->instances[rl_random_below(random, tlas->instance_count)];
    const RlBlas *blas = rl_capture_instance_blas(capture, instance);
    if (!blas || blas->geometry_count == 0)
        return;
    const RlGeometry *geometry = &blas->geometries[rl_random_below(random, blas->geometry_count)];
    if (geometry->primitive_count == 0)
        return;
    uint32_t primitive = rl_random_below(random, geometry->primitive_count);
    RlBox box = rl_geometry_primitive_box(geometry, primitive);
    const float *corners[3];
    if (rl_box_is_empty(&box))
        return;
    rl_box_center(&box, point);
    if (!geometry->boxes && rl_geometry_triangle(geometry, primitive, corners))
        for (int axis = 0; axis < 3; axis++)
            point[axis] =
                0.5F * corners[0][axis] + 0.3F * corners[1][axis] + 0.2F * corners[2][axis];
    rl_transform_point(instance->transform, point, point);
}

GArray *rl_aim_rays(const RlCapture *capture, uint32_t tlas, unsigned count) {
    GArray *rays = g_array_new(FALSE, FALSE, sizeof(RlRay));
    const RlBox *bounds = &capture->tlases[tlas]->base.bounds;
    RlRandom random = rl_random_seed(tlas);
    for (unsigned i = 0; i < count && !rl_box_is_empty(bounds); i++) {
        RlRay ray = {.t_max = 1000, .mask = 0xFF};
        float target[3];
        point_in(bounds, (float)rl_box_diagonal(bounds), &random, ray.origin);
        point_in(bounds, 0, &random, target);
        if (i % 4)
            point_on_primitive(capture, capture->tlases[tlas], &random, target);
        for (int axis = 0; axis < 3; axis++)
            ray.direction[axis] = target[axis] - ray.origin[axis];
        g_array_append_val(rays, ray);
    }
    return rays;
}

typedef struct {
    double origin[3], direction[3];
} Line;

/* Cramer's rule: the weights that make `target` from three columns. */
static void solve(const double columns[3][3], const double target[3], double weights[3]) {
    double determinants[4] = {0};
    for (int replaced = 0; replaced < 4; replaced++) {
        const double *a = replaced == 0 ? target : columns[0],
                     *b = replaced == 1 ? target : columns[1];
        const double *c = replaced == 2 ? target : columns[2];
        for (int i = 0; i < 3; i++)
            determinants[replaced] +=
                a[i] * (b[(i + 1) % 3] * c[(i + 2) % 3] - b[(i + 2) % 3] * c[(i + 1) % 3]);
    }
    for (int i = 0; i < 3; i++)
        weights[i] = determinants[i] / determinants[3];
}

static Line to_object(const RlRay *ray, const float transform[12]) {
    double columns[3][3], origin[3], direction[3];
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            columns[column][row] = transform[row * 4 + column];
        origin[row] = (double)ray->origin[row] - transform[row * 4 + 3];
        direction[row] = ray->direction[row];
    }
    Line line;
    solve(columns, origin, line.origin);
    solve(columns, direction, line.direction);
    return line;
}

static double distance_to_box(const Line *line, const RlBox *box) {
    double enter = 0, leave = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        double a = (box->min[axis] - line->origin[axis]) / line->direction[axis];
        double b = (box->max[axis] - line->origin[axis]) / line->direction[axis];
        enter = MAX(enter, MIN(a, b));
        leave = MIN(leave, MAX(a, b));
    }
    return !rl_box_is_empty(box) && enter <= leave * (1 + 1e-9) ? enter : INFINITY;
}

static double distance_to(const Line *line, const RlGeometry *geometry, uint32_t primitive) {
    const float *corners[3];
    if (geometry->boxes)
        return distance_to_box(line, &geometry->boxes[primitive]);
    if (!rl_geometry_triangle(geometry, primitive, corners))
        return INFINITY;
    double columns[3][3], offset[3], uvt[3];
    for (int axis = 0; axis < 3; axis++) {
        columns[0][axis] = (double)corners[1][axis] - corners[0][axis];
        columns[1][axis] = (double)corners[2][axis] - corners[0][axis];
        columns[2][axis] = -line->direction[axis];
        offset[axis] = line->origin[axis] - corners[0][axis];
    }
    solve(columns, offset, uvt);
    return uvt[0] >= 0 && uvt[1] >= 0 && uvt[0] + uvt[1] <= 1 && uvt[2] > 0 ? uvt[2] : INFINITY;
}

/* `boxes` are those of the BLASes' primitives, which owe nothing to a tree. */
static double closest(const RlCapture *capture, const RlTlas *tlas, const RlBox *boxes,
                      const RlRay *ray) {
    double best = INFINITY;
    for (const RlInstance *instance = tlas->instances;
         instance < tlas->instances + tlas->instance_count; instance++) {
        const RlBlas *blas = rl_capture_instance_blas(capture, instance);
        Line line = to_object(ray, instance->transform);
        if (!blas || !(instance->mask & ray->mask) ||
            !(distance_to_box(&line, &boxes[instance->blas]) < best))
            continue;
        for (uint32_t g = 0; g < blas->geometry_count; g++)
            for (uint32_t p = 0; p < blas->geometries[g].primitive_count; p++)
                best = fmin(best, distance_to(&line, &blas->geometries[g], p));
    }
    return best;
}

unsigned rl_expect_brute_force_hits(const RlTracer *tracer, uint32_t tlas, const RlCapture *source,
                                    uint32_t source_tlas, const GArray *rays, bool same_numbers) {
    g_autoptr(GArray) boxes = g_array_new(FALSE, FALSE, sizeof(RlBox));
    for (uint32_t i = 0; i < source->blas_count; i++) {
        RlBlas measured = *source->blases[i];
        rl_blas_measure(&measured);
        g_array_append_val(boxes, measured.base.bounds);
    }
    const RlTlas *original = source->tlases[source_tlas];
    unsigned hits = 0;
    for (guint i = 0; i < rays->len; i++) {
        const RlRay *ray = &g_array_index(rays, RlRay, i);
        RlTraceResult result;
        rl_trace_rays(tracer, (RlTarget){.index = tlas}, ray, 1, NULL, &result);
        double t = closest(source, original, (const RlBox *)boxes->data, ray);
        g_assert_true(result.found == (t < INFINITY));
        hits += result.found;
        if (result.found)
            g_assert_cmpfloat_with_epsilon(result.hit.t, t, 1e-4);
        if (!result.found || !same_numbers)
            continue;
        const RlInstance *instance = &original->instances[result.hit.instance];
        Line line = to_object(ray, instance->transform);
        const RlGeometry *geometry =
            &source->blases[instance->blas]->geometries[result.hit.geometry];
        g_assert_cmpfloat_with_epsilon(distance_to(&line, geometry, result.hit.primitive), t, 1e-4);
    }
    return hits;
}
