#include "core/bvh/pieces.h"

#include "base/vector.h"

#include <float.h>

enum {
    RUN_PRIMITIVES = 1 << 14, /* One thread's share. Fixed, as pairs do not cross its ends. */
    EDGE_SLOT_BITS = 10,
    MAX_GEOMETRIES = 1 << (32 - RL_PARTNER_BITS),
    MAX_PRIMITIVES = 1 << 29,
};

/* Two triangles share a leaf when its box has at most this share of their two boxes' area. */
static const float pairing_limit = 0.85F;

/* Consecutive primitives of one geometry. */
typedef struct {
    const RlGeometry *geometry;
    uint32_t tag, first, count;
    RlPiece *pieces; /* Room for `count`. */
    uint32_t piece_count, item_count;
} Run;

static RlPiece piece_of(RlBounds bounds, uint32_t index, uint32_t tag) {
    return (RlPiece){{bounds.min[0], bounds.min[1], bounds.min[2]},
                     index,
                     {bounds.max[0], bounds.max[1], bounds.max[2]},
                     tag};
}

static RlPiece piece_of_box(const RlBox *box, uint32_t index, uint32_t tag) {
    return (RlPiece){{box->min[0], box->min[1], box->min[2]},
                     index,
                     {box->max[0], box->max[1], box->max[2]},
                     tag};
}

static void gather_boxes(Run *run) {
    const RlGeometry before = {.boxes = (RlBox *)run->geometry->built_from};
    for (uint32_t primitive = run->first; primitive < run->first + run->count; primitive++) {
        RlBox box = rl_geometry_primitive_box(run->geometry, primitive);
        if (rl_box_is_empty(&box))
            continue;
        RlBox built = before.boxes ? rl_geometry_primitive_box(&before, primitive) : box;
        run->pieces[run->piece_count++] =
            piece_of_box(rl_box_is_empty(&built) ? &box : &built, primitive, run->tag);
    }
    run->item_count = run->piece_count;
}

typedef struct {
    const float *corners[3]; /* Now. */
    RlBounds bounds;         /* At the last full build. */
} Triangle;

static RlBounds bounds_of_corners(const float *const corners[3]) {
    RlBounds bounds = rl_bounds_empty();
    for (int i = 0; i < 3; i++) {
        RlFloat4 point = {corners[i][0], corners[i][1], corners[i][2], 0};
        bounds = rl_bounds_union(bounds, (RlBounds){point, point});
    }
    return bounds;
}

static bool read_triangle(const RlGeometry *geometry, uint32_t primitive, Triangle *triangle) {
    if (!rl_geometry_triangle(geometry, primitive, triangle->corners))
        return false;
    const float *built[3];
    bool moved = geometry->built_from &&
                 rl_geometry_corners(geometry, geometry->built_from, primitive, built);
    triangle->bounds = bounds_of_corners(moved ? built : triangle->corners);
    return true;
}

static uint32_t hash_point(const float *point) {
    uint32_t bits[3];
    memcpy(bits, point, sizeof bits);
    uint64_t sum = bits[0] * UINT64_C(0x9e3779b97f4a7c15) + bits[1] * UINT64_C(0xbf58476d1ce4e5b9) +
                   bits[2] * UINT64_C(0x94d049bb133111eb);
    return (uint32_t)(sum >> 32);
}

static uint32_t edge_slot(uint32_t from, uint32_t to) {
    return (from + to * 0x9e3779b1U) >> (32 - EDGE_SLOT_BITS);
}

static bool same_point(const float *a, const float *b) {
    return a == b || (a[0] == b[0] && a[1] == b[1] && a[2] == b[2]);
}

/* Recent triangles by the hash of their directed edges, so that one finds its neighbours. */
typedef struct {
    uint16_t edges[1 << EDGE_SLOT_BITS]; /* 4 * piece + the corner where the edge starts. */
    Triangle recent[RL_MAX_PARTNER_DISTANCE + 1]; /* By piece, wrapping around. */
} Neighbours;

/* The single piece that `triangle` is best paired with, or NULL. A partner runs along one of its
 * edges the other way, so both have the same winding. */
static RlPiece *find_partner(const Run *run, const Neighbours *neighbours, uint32_t primitive,
                             const Triangle *triangle, const uint32_t hashes[3]) {
    RlPiece *best = NULL;
    float best_saving = 0, area = rl_bounds_half_area(triangle->bounds);
    for (unsigned from = 0; from < 3; from++) {
        unsigned to = (from + 1) % 3;
        unsigned edge = neighbours->edges[edge_slot(hashes[to], hashes[from])];
        RlPiece *piece = &run->pieces[edge / 4];
        if (edge / 4 >= run->piece_count || piece->tag != run->tag ||
            primitive - piece->index > RL_MAX_PARTNER_DISTANCE)
            continue;
        const Triangle *other = &neighbours->recent[edge / 4 & RL_MAX_PARTNER_DISTANCE];
        if (!same_point(other->corners[edge % 4], triangle->corners[to]) ||
            !same_point(other->corners[(edge % 4 + 1) % 3], triangle->corners[from]))
            continue;
        float saving = pairing_limit * (area + rl_bounds_half_area(other->bounds)) -
                       rl_bounds_half_area(rl_bounds_union(triangle->bounds, other->bounds));
        if (saving > best_saving) {
            best_saving = saving;
            best = piece;
        }
    }
    return best;
}

static void gather_triangles(Run *run) {
    Neighbours neighbours;
    memset(neighbours.edges, 0xFF, sizeof neighbours.edges);
    for (uint32_t primitive = run->first; primitive < run->first + run->count; primitive++) {
        Triangle triangle;
        if (!read_triangle(run->geometry, primitive, &triangle))
            continue;
        run->item_count++;
        uint32_t hashes[3];
        for (int i = 0; i < 3; i++)
            hashes[i] = hash_point(triangle.corners[i]);
        RlPiece *partner = find_partner(run, &neighbours, primitive, &triangle, hashes);
        if (partner) {
            *partner = piece_of(rl_bounds_union(rl_piece_bounds(partner), triangle.bounds),
                                partner->index, run->tag | (primitive - partner->index));
            continue;
        }
        uint32_t piece = run->piece_count++;
        run->pieces[piece] = piece_of(triangle.bounds, primitive, run->tag);
        neighbours.recent[piece & RL_MAX_PARTNER_DISTANCE] = triangle;
        for (uint32_t from = 0; from < 3; from++)
            neighbours.edges[edge_slot(hashes[from], hashes[(from + 1) % 3])] =
                (uint16_t)(piece * 4 + from);
    }
}

static bool gather_run(size_t index, unsigned worker, void *data, GError **error) {
    Run *run = &((Run *)data)[index];
    if (run->geometry->boxes)
        gather_boxes(run);
    else
        gather_triangles(run);
    return true;
}

static bool plan_runs(const RlBlas *blas, RlPiece *room, RlVector *runs, GError **error) {
    for (uint32_t g = 0; blas->geometries && g < blas->geometry_count; g++) {
        const RlGeometry *geometry = &blas->geometries[g];
        for (uint32_t first = 0; first < geometry->primitive_count; first += RUN_PRIMITIVES) {
            Run run = {.geometry = geometry,
                       .tag = g << RL_PARTNER_BITS,
                       .first = first,
                       .count = MIN(geometry->primitive_count - first, RUN_PRIMITIVES),
                       .pieces = room};
            if (!rl_vector_append(runs, &run, 1, error))
                return false;
            room += run.count;
        }
    }
    return true;
}

bool rl_pieces_from_blas(const RlBlas *blas, RlPieces *out, RlJob *job, GError **error) {
    uint64_t primitives = 0;
    for (uint32_t g = 0; blas->geometries && g < blas->geometry_count; g++)
        primitives += blas->geometries[g].primitive_count;
    if (blas->geometry_count > MAX_GEOMETRIES || primitives > MAX_PRIMITIVES)
        return rl_fail(error, RL_ERROR_LIMIT, "a BLAS has more than %d geometries or %d primitives",
                       MAX_GEOMETRIES, MAX_PRIMITIVES);
    *out = (RlPieces){.kind = blas->kind == RL_BOXES ? RL_NODE_PROCEDURAL : RL_NODE_TRIANGLES,
                      .pieces = rl_try_new(RlPiece, primitives, "building a BLAS", error)};
    if (!out->pieces)
        return false;
    g_auto(RlVector) runs = RL_VECTOR(Run, "building a BLAS");
    if (!plan_runs(blas, out->pieces, &runs, error) ||
        !rl_parallel_for(job, runs.count, gather_run, runs.items, error))
        return false;
    for (size_t i = 0; i < runs.count; i++) {
        const Run *run = (const Run *)runs.items + i;
        memmove(out->pieces + out->count, run->pieces, run->piece_count * sizeof(RlPiece));
        out->count += run->piece_count;
        out->item_count += run->item_count;
    }
    return true;
}

static float round_down(double value) {
    float rounded = (float)CLAMP(value, -FLT_MAX, FLT_MAX);
    return rounded > value && rounded > -FLT_MAX ? nextafterf(rounded, -INFINITY) : rounded;
}

/* Computed in double and rounded outwards, so that no part of the instance is outside it. */
static RlBox instance_box(const RlBox *object, const float transform[12]) {
    RlBox box = RL_BOX_EMPTY;
    if (rl_box_is_empty(object) || !rl_transform_is_finite(transform))
        return box;
    for (size_t row = 0; row < 3; row++) {
        double low = transform[row * 4 + 3], high = low;
        for (size_t axis = 0; axis < 3; axis++) {
            double scale = transform[row * 4 + axis];
            double a = scale * MAX(object->min[axis], -FLT_MAX);
            double b = scale * MIN(object->max[axis], FLT_MAX);
            low += MIN(a, b);
            high += MAX(a, b);
        }
        box.min[row] = round_down(low);
        box.max[row] = 0 - round_down(-high);
    }
    return box;
}

bool rl_pieces_from_tlas(const RlTlas *tlas, const RlBox *blas_boxes, uint32_t blas_count,
                         RlPieces *out, GError **error) {
    uint32_t slots = tlas->instances ? tlas->instance_count : 0;
    if (slots > MAX_PRIMITIVES)
        return rl_fail(error, RL_ERROR_LIMIT, "a TLAS has more than %d instances", MAX_PRIMITIVES);
    *out = (RlPieces){.kind = RL_NODE_INSTANCE,
                      .pieces = rl_try_new(RlPiece, slots, "building a TLAS", error)};
    if (!out->pieces)
        return false;
    for (uint32_t i = 0; i < slots; i++) {
        const RlInstance *instance = &tlas->instances[i];
        if (!rl_instance_in_tree(instance))
            continue;
        RlBox box = instance->blas < blas_count
                        ? instance_box(&blas_boxes[instance->blas], instance->transform)
                        : RL_BOX_EMPTY;
        if (rl_box_is_empty(&box))
            out->pieces[slots - ++out->unhittable] = piece_of_box(&box, i, 0);
        else
            out->pieces[out->count++] = piece_of_box(&box, i, 0);
    }
    memmove(out->pieces + out->count, out->pieces + slots - out->unhittable,
            out->unhittable * sizeof(RlPiece));
    out->item_count = out->count += out->unhittable;
    return true;
}
