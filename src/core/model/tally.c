/* The counts and bounds of a TLAS, which follow from its instances. */
#include "capture/writer/order.h"
#include "core/model/objects.h"

#include <stdlib.h>

/* Tight bounds cost a pass over vertices. However many TLASes there are, they share the work that
 * this many may do, so that it grows no faster than the capture. */
enum { FULLY_MEASURED_TLASES = 16, LEAST_BUDGET = 1000000 };

GArray *rl_capture_tlas_blases(const RlCapture *capture, const RlTlas *tlas) {
    GArray *blases = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; tlas->instances && i < tlas->instance_count; i++) {
        const RlInstance *instance = &tlas->instances[i];
        if (rl_instance_state(instance) == RL_STATE_ACTIVE &&
            g_hash_table_add(seen, GUINT_TO_POINTER(instance->blas)))
            g_array_append_val(blases, instance->blas);
    }
    g_array_sort(blases, rl_order_u32);
    return blases;
}

static RlTally count_instances(const RlCapture *capture, const RlTlas *tlas) {
    uint64_t states[RL_STATE_GAP + 1] = {0};
    RlTally tally = {.known = true};
    for (uint32_t i = 0; i < tlas->instance_count; i++) {
        const RlInstance *instance = &tlas->instances[i];
        RlInstanceState state = rl_instance_state(instance);
        states[state]++;
        tally.instances += rl_instance_in_tree(instance);
        if (state == RL_STATE_ACTIVE && capture->blases[instance->blas]->kind == RL_TRIANGLES)
            tally.triangles += capture->blases[instance->blas]->primitive_count;
    }
    tally.missing = states[RL_STATE_MISSING_BLAS];
    tally.mask_zero = states[RL_STATE_MASK_ZERO];
    tally.null = states[RL_STATE_NULL];
    tally.dropped = states[RL_STATE_DROPPED];

    g_autoptr(GArray) blases = rl_capture_tlas_blases(capture, tlas);
    tally.blases = blases->len;
    for (guint i = 0; i < blases->len; i++) {
        const RlBlas *blas = capture->blases[g_array_index(blases, uint32_t, i)];
        if (blas->kind == RL_TRIANGLES)
            tally.unique_triangles += blas->primitive_count;
        else
            tally.procedural_primitives += blas->primitive_count;
    }
    return tally;
}

static void add_transformed_blas(RlBox *bounds, const RlBlas *blas, const float transform[12]) {
    for (uint32_t g = 0; blas->geometries && g < blas->geometry_count; g++) {
        const RlGeometry *geometry = &blas->geometries[g];
        for (uint32_t p = 0; p < geometry->primitive_count; p++) {
            const float *corners[3];
            if (geometry->boxes) {
                RlBox box = rl_geometry_primitive_box(geometry, p);
                box = rl_box_transform(&box, transform);
                rl_box_add_box(bounds, &box);
            } else if (rl_geometry_triangle(geometry, p, corners)) {
                for (int corner = 0; corner < 3; corner++) {
                    float point[3];
                    rl_transform_point(transform, corners[corner], point);
                    rl_box_add_point(bounds, point);
                }
            }
        }
    }
}

/* How far an instance's transformed box reaches towards one side of the world. */
typedef struct {
    float reach;
    uint32_t instance;
} Reach;

static int farthest_first(const void *left, const void *right) {
    const Reach *a = left, *b = right;
    if (a->reach != b->reach)
        return a->reach > b->reach ? -1 : 1;
    return RL_ORDER(a->instance, b->instance);
}

static float reach_of(const RlBox *box, unsigned side) {
    return side < 3 ? -box->min[side] : box->max[side - 3];
}

/* Transforms the vertices of only the instances that could still move one side, farthest first.
 * Once `budget` primitives are spent, the next instance's looser box stands in for the rest. */
static void extend_side(const RlCapture *capture, RlTlas *tlas, const RlBox *boxes, Reach *order,
                        unsigned side, uint64_t budget) {
    RlBox *bounds = &tlas->base.bounds;
    uint32_t farthest = 0;
    for (uint32_t i = 1; i < tlas->instance_count; i++)
        if (reach_of(&boxes[i], side) > reach_of(&boxes[farthest], side))
            farthest = i;
    if (!(reach_of(&boxes[farthest], side) > reach_of(bounds, side)))
        return;
    const RlInstance *first = &tlas->instances[farthest];
    if (capture->blases[first->blas]->primitive_count > budget) {
        rl_box_add_box(bounds, &boxes[farthest]);
        return;
    }
    add_transformed_blas(bounds, capture->blases[first->blas], first->transform);

    size_t count = 0;
    for (uint32_t i = 0; i < tlas->instance_count; i++)
        if (i != farthest && reach_of(&boxes[i], side) > reach_of(bounds, side))
            order[count++] = (Reach){reach_of(&boxes[i], side), i};
    qsort(order, count, sizeof *order, farthest_first);
    for (size_t i = 0; i < count && order[i].reach > reach_of(bounds, side); i++) {
        const RlInstance *instance = &tlas->instances[order[i].instance];
        const RlBlas *blas = capture->blases[instance->blas];
        if (blas->primitive_count > budget) {
            rl_box_add_box(bounds, &boxes[order[i].instance]);
            return;
        }
        budget -= blas->primitive_count;
        add_transformed_blas(bounds, blas, instance->transform);
    }
}

static bool find_bounds(const RlCapture *capture, RlTlas *tlas, GError **error) {
    g_autofree RlBox *boxes = rl_try_new(RlBox, tlas->instance_count, "instance boxes", error);
    g_autofree Reach *order =
        boxes ? rl_try_new(Reach, tlas->instance_count, "instance boxes", error) : NULL;
    if (!order)
        return false;
    for (uint32_t i = 0; i < tlas->instance_count; i++) {
        const RlInstance *instance = &tlas->instances[i];
        boxes[i] = rl_instance_state(instance) == RL_STATE_ACTIVE
                       ? rl_box_transform(&capture->blases[instance->blas]->base.bounds,
                                          instance->transform)
                       : RL_BOX_EMPTY;
    }
    uint64_t budget =
        tlas->tally.unique_triangles + tlas->tally.procedural_primitives + LEAST_BUDGET;
    budget = budget * FULLY_MEASURED_TLASES / MAX(capture->tlas_count, FULLY_MEASURED_TLASES);
    tlas->base.bounds = RL_BOX_EMPTY;
    for (unsigned side = 0; side < 6; side++)
        extend_side(capture, tlas, boxes, order, side, budget);
    return true;
}

static bool finish_tlas(size_t index, unsigned worker, void *data, GError **error) {
    const RlCapture *capture = data;
    RlTlas *tlas = capture->tlases[index];
    if (tlas->tally.known || (capture->outline && !tlas->instances))
        return true;
    tlas->tally = count_instances(capture, tlas);
    return tlas->instance_count == 0 || !rl_box_is_empty(&tlas->base.bounds) ||
           find_bounds(capture, tlas, error);
}

bool rl_capture_finish(RlCapture *capture, RlJob *job, GError **error) {
    return rl_capture_find_objects(capture, error) &&
           rl_parallel_for(job, capture->tlas_count, finish_tlas, capture, error);
}
