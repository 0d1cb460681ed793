#include "exact.h"

/* Across the ray twice, and along it: the ray's points are then (0, 0, length * t). */
typedef struct {
    double axes[3][3], length;
} Frame;

/* How a ray passes a triangle. */
typedef struct {
    double t;
    double clearance; /* From the nearest edge or end of the ray; negative if it is a miss. */
} Passage;

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void unit_cross(const double a[3], const double b[3], double out[3]) {
    for (int i = 0; i < 3; i++)
        out[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
    double length = sqrt(dot(out, out));
    for (int i = 0; i < 3; i++)
        out[i] /= length;
}

static Frame frame_of(const RlRay *ray) {
    const double along[3] = {ray->direction[0], ray->direction[1], ray->direction[2]};
    double other[3] = {0};
    other[fabs(along[0]) > fabs(along[1])] = 1;
    Frame frame = {.length = sqrt(dot(along, along))};
    unit_cross(along, other, frame.axes[0]);
    unit_cross(along, frame.axes[0], frame.axes[1]);
    unit_cross(frame.axes[0], frame.axes[1], frame.axes[2]);
    return frame;
}

static void to_frame(const Frame *frame, const RlRay *ray, const float transform[12],
                     const float point[3], double out[3]) {
    double offset[3];
    for (size_t row = 0; row < 3; row++) {
        const float *m = transform + 4 * row;
        offset[row] = (double)m[0] * point[0] + (double)m[1] * point[1] + (double)m[2] * point[2] +
                      m[3] - ray->origin[row];
    }
    for (int axis = 0; axis < 3; axis++)
        out[axis] = dot(frame->axes[axis], offset);
}

/* Whether all of the points are beyond `reach` on one side of the ray. */
static bool pass_beside(double (*points)[3], int count, double reach) {
    for (int side = 0; side < 4; side++) {
        int i = 0;
        while (i < count && (side % 2 ? -1 : 1) * points[i][side / 2] > reach)
            i++;
        if (i == count)
            return true;
    }
    return false;
}

static Passage pass(const Frame *frame, const RlRay *ray, double p[3][3]) {
    double weights[3], edges[3][3], gap = INFINITY, depth = 0;
    for (int i = 0; i < 3; i++) {
        const double *a = p[(i + 1) % 3], *b = p[(i + 2) % 3];
        double *edge = edges[i];
        for (int axis = 0; axis < 3; axis++)
            edge[axis] = b[axis] - a[axis];
        weights[i] = a[0] * b[1] - a[1] * b[0];
        double share = -(a[0] * edge[0] + a[1] * edge[1]) / (edge[0] * edge[0] + edge[1] * edge[1]);
        share = fmin(fmax(share, 0), 1);
        double distance = hypot(a[0] + share * edge[0], a[1] + share * edge[1]);
        depth = distance < gap ? a[2] + share * edge[2] : depth;
        gap = fmin(gap, distance);
    }
    bool inside = weights[0] * weights[1] > 0 && weights[0] * weights[2] > 0;
    if (inside)
        depth = (weights[0] * p[0][2] + weights[1] * p[1][2] + weights[2] * p[2][2]) /
                (weights[0] + weights[1] + weights[2]);
    /* An end of the ray is as far from the triangle as it is from its plane. */
    double normal[3];
    unit_cross(edges[0], edges[1], normal);
    double within = fmin(depth - ray->t_min * frame->length, ray->t_max * frame->length - depth);
    return (Passage){depth / frame->length,
                     fmin(inside ? gap : -gap, within * (inside ? fabs(normal[2]) : 1))};
}

/* A passage that is a hit, and that the answer ignores, counts against it. One that is near its
 * distance speaks for it. */
static void weigh(Passage passage, double tolerance, const RlAnswer *answer, double *ignored,
                  double *missed_by) {
    if (!answer->found || passage.t < answer->t - tolerance)
        *ignored = fmax(*ignored, passage.clearance);
    else if (!(passage.t > answer->t + tolerance))
        *missed_by = fmin(*missed_by, -passage.clearance);
}

static bool passes_instance(const Frame *frame, const RlRay *ray, const RlInstance *instance,
                            const RlBlas *blas, double reach) {
    double corners[8][3];
    for (unsigned i = 0; i < 8; i++) {
        float corner[3];
        rl_box_corner(&blas->base.bounds, i, corner);
        to_frame(frame, ray, instance->transform, corner, corners[i]);
    }
    return !pass_beside(corners, 8, reach);
}

static void list_passages(const Frame *frame, const RlRay *ray, const RlInstance *instance,
                          const RlGeometry *geometry, double reach, GArray *passages) {
    for (uint32_t primitive = 0; primitive < geometry->primitive_count; primitive++) {
        const float *corners[3];
        double points[3][3];
        if (!rl_geometry_triangle(geometry, primitive, corners))
            continue;
        for (int i = 0; i < 3; i++)
            to_frame(frame, ray, instance->transform, corners[i], points[i]);
        if (!pass_beside(points, 3, reach))
            g_array_append_vals(passages, (Passage[]){pass(frame, ray, points)}, 1);
    }
}

void rl_judge_answers(const RlCapture *capture, const RlRay *ray, double tolerance, double reach,
                      RlAnswer *answers, size_t count) {
    const RlTlas *tlas = capture->tlases[0];
    Frame frame = frame_of(ray);
    g_autoptr(GArray) passages = g_array_new(FALSE, FALSE, sizeof(Passage));
    for (const RlInstance *at = tlas->instances; at < tlas->instances + tlas->instance_count;
         at++) {
        const RlBlas *blas = rl_capture_instance_blas(capture, at);
        if (rl_instance_state(at) != RL_STATE_ACTIVE || blas->kind != RL_TRIANGLES ||
            !passes_instance(&frame, ray, at, blas, reach))
            continue;
        for (uint32_t g = 0; g < blas->geometry_count; g++)
            list_passages(&frame, ray, at, &blas->geometries[g], reach, passages);
    }
    for (RlAnswer *answer = answers; answer < answers + count; answer++) {
        double ignored = 0, missed_by = answer->found ? INFINITY : 0;
        for (guint i = 0; i < passages->len; i++)
            weigh(g_array_index(passages, Passage, i), tolerance, answer, &ignored, &missed_by);
        answer->error = missed_by > reach ? INFINITY : fmax(ignored, missed_by);
    }
}
