/* Traces neighbouring rays together, one in each lane. They share a stack whose entries say which
 * rays they are for, arranged so that each ray meets its own nodes in its own order. */
#include "trace/tuned/lanes.h"

#include <float.h>

/* Rays in the space of one tree. Those that use it agree in `near` and `axes`. */
typedef struct {
    RlFloats origin[3], direction[3], inverse[3];
    unsigned near[3]; /* Where the sides that they meet first start in a row of bounds. */
    unsigned axes[3];
    const char *records;
} Space;

typedef struct {
    Space spaces[2]; /* In a BLAS, and in the TLAS. */
    RlFloats t_min, t_max;
    RlInts masks;
    RlInts loops, instances, box_tests, box_hits, triangle_tests;
    RlInts loops_on_entry;
    const RlBatch *batch;
    const uint32_t *positions;
    RlPacketEntry *top;
    unsigned searching; /* The rays that have not ended. */
    RlSearch search;    /* Lent to one ray at a time. */
} Packet;

RL_INLINE void push(Packet *packet, RlRef ref, unsigned rays) {
    *packet->top = (RlPacketEntry){ref, rays};
    packet->top += rays != 0;
}

/* Completes a space from its origins and directions. Drops invalid rays from `rays`, and returns
 * those that head the same way as the first valid one. */
RL_INLINE unsigned settle_space(Space *space, unsigned *rays) {
    RlFloats size[3], limit = rl_floats_splat(FLT_MAX);
    unsigned valid = *rays;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        size[axis] = rl_floats_abs(space->direction[axis]);
        space->inverse[axis] = 1 / space->direction[axis];
        valid &= rl_lanes_at_most(size[axis], limit) &
                 rl_lanes_at_most(rl_floats_abs(space->origin[axis]), limit);
    }
    RlFloats larger = rl_floats_max(size[0], size[1]);
    valid &= rl_lanes_less(rl_floats_splat(0), rl_floats_max(larger, size[2]));
    *rays = valid;
    unsigned first = valid & -valid, alike = valid;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        unsigned backwards = rl_lanes_negative(space->direction[axis]);
        space->near[axis] = backwards & first ? 4 : 0;
        alike &= backwards & first ? backwards : ~backwards;
    }
    unsigned along_z = rl_lanes_less(larger, size[2]);
    unsigned along_y = rl_lanes_less(size[0], size[1]) & ~along_z;
    unsigned largest = (along_z & first ? 2 : 0) | (along_y & first ? 1 : 0);
    space->axes[0] = (largest + 1) % 3;
    space->axes[1] = (largest + 2) % 3;
    space->axes[2] = largest;
    return alike & (along_z & first ? along_z : ~along_z) & (along_y & first ? along_y : ~along_y);
}

RL_INLINE void apply_columns(const float columns[][3], const Space *from, Space *to) {
    const RlFloats *o = from->origin, *d = from->direction;
#pragma GCC unroll 3
    for (int row = 0; row < 3; row++) {
        float x = columns[0][row], y = columns[1][row], z = columns[2][row];
        to->origin[row] = x * o[0] + y * o[1] + z * o[2];
        to->direction[row] = x * d[0] + y * d[1] + z * d[2];
    }
}

/* A node's children, with the rays that hit each and where they enter it. */
typedef struct {
    RlFloats entries[RL_MAX_CHILDREN];
    unsigned rays[RL_MAX_CHILDREN];
} Children;

RL_INLINE RlRef child_ref(const RlPackedBox *box, unsigned child) {
    return box[child / 4].children[child % 4];
}

/* The rays that visit child `a` before child `b`, if they hit both. */
RL_INLINE unsigned visit_first(const Children *children, unsigned a, unsigned b) {
    unsigned later_child_nearer =
        rl_lanes_less(children->entries[MAX(a, b)], children->entries[MIN(a, b)]);
    return a > b ? later_child_nearer : ~later_child_nearer;
}

/* Sweeps from the farthest child to the nearest, as one ray sees them. A ray that disagrees is left
 * out of an entry until its farther children are on the stack, and joins a later sweep. */
static void push_several(Packet *packet, const RlPackedBox *box, Children *children, unsigned hit,
                         unsigned guide) {
    unsigned order[RL_MAX_CHILDREN], count = 0;
    for (; hit; hit &= hit - 1) {
        unsigned child = rl_lanes_first(hit), place = count++;
        float key = children->entries[child][guide];
        for (; place > 0 && children->entries[order[place - 1]][guide] <= key; place--)
            order[place] = order[place - 1];
        order[place] = child;
    }
    unsigned left;
    do {
        left = 0;
        for (unsigned i = 0; i < count; i++) {
            unsigned child = order[i], waiting = 0;
            for (unsigned k = 0; k < count; k++)
                if (k != i)
                    waiting |= children->rays[order[k]] & visit_first(children, child, order[k]);
            push(packet, child_ref(box, child), children->rays[child] & ~waiting);
            left |= children->rays[child] &= waiting;
        }
    } while (left);
}

RL_INLINE void push_two(Packet *packet, const RlPackedBox *box, const Children *children,
                        unsigned a, unsigned b) {
    unsigned b_first = rl_lanes_less(children->entries[b], children->entries[a]);
    unsigned both = children->rays[a] & children->rays[b];
    /* With no ray for `b` first, `a` goes on top in one piece; with none for `a`, below. */
    unsigned below = both & ~b_first ? both & b_first : children->rays[a];
    push(packet, child_ref(box, a), below);
    push(packet, child_ref(box, b), children->rays[b]);
    push(packet, child_ref(box, a), children->rays[a] & ~below);
}

RL_INLINE void take_up_box(Packet *packet, const Space *space, const RlPackedBox *box, RlRef ref,
                           unsigned rays, unsigned width) {
    const RlBatch *batch = packet->batch;
    unsigned hidden = 0, hit = 0;
    if (G_UNLIKELY(batch->options->hidden) && (batch->target.is_blas || ref & RL_REF_OUTER))
        hidden = rl_batch_hidden_children(batch, box);
    Children children;
    RlInts box_hits = packet->box_hits;
#pragma GCC unroll 8
    for (unsigned child = 0; child < width; child++) {
        RlFloats entry = packet->t_min, leave = packet->t_max;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            const float *row = box[child / 4].bounds[axis] + child % 4;
            float near = row[space->near[axis]], far = row[space->near[axis] ^ 4];
            entry = rl_floats_max((near - space->origin[axis]) * space->inverse[axis], entry);
            leave = rl_floats_min((far - space->origin[axis]) * space->inverse[axis], leave);
        }
        unsigned hitting = rl_lanes_at_most(entry, leave * RL_SLAB_MARGIN) & rays;
        hitting &= (hidden >> child & 1) - 1;
        children.entries[child] = entry;
        children.rays[child] = hitting;
        hit |= (unsigned)(hitting != 0) << child;
        rl_ints_add(&box_hits, hitting, 1);
    }
    packet->box_hits = box_hits;
    if (!hit)
        return;
    unsigned first = rl_lanes_first(hit), others = hit & (hit - 1);
    if (!others)
        push(packet, child_ref(box, first), children.rays[first]);
    else if (!(others & (others - 1)))
        push_two(packet, box, &children, first, rl_lanes_first(others));
    else
        push_several(packet, box, &children, hit, rl_lanes_first(rays));
}

static RlSearch *lend_search(Packet *packet, unsigned lane) {
    RlSearch *search = &packet->search;
    search->position = packet->positions[lane];
    search->result = &packet->batch->results[search->position];
    search->counters = &search->result->counters;
    search->t_max = packet->t_max[lane];
    search->ended = false;
    return search;
}

static void take_back_search(Packet *packet, unsigned lane) {
    packet->t_max[lane] = packet->search.t_max;
    packet->searching &= ~((unsigned)packet->search.ended << lane);
}

static RlLocalRay ray_of_lane(const Packet *packet, unsigned lane) {
    const RlFloats *o = packet->spaces[0].origin, *d = packet->spaces[0].direction;
    RlLocalRay ray;
    rl_local_ray_init(&ray, (float[]){o[0][lane], o[1][lane], o[2][lane]},
                      (float[]){d[0][lane], d[1][lane], d[2][lane]}, packet->t_min[lane]);
    return ray;
}

/* Charges the any-hit calls of a step to its instance, since `before`. */
RL_INLINE void charge_shaders(const Packet *packet, const RlCounters *before) {
    const RlSearch *search = &packet->search;
    if (!search->options->instance_costs || search->instance == RL_NONE)
        return;
    RlInstanceCost *cost = &search->options->instance_costs[search->instance];
    cost->any_hit_calls += search->result->counters.any_hit_calls - before->any_hit_calls;
    cost->any_hit_rejections +=
        search->result->counters.any_hit_rejections - before->any_hit_rejections;
}

RL_INLINE void test_triangle(Packet *packet, const RlPackedTriangles *record, size_t side,
                             unsigned rays) {
    const Space *space = &packet->spaces[0];
    unsigned kx = space->axes[0], ky = space->axes[1], kz = space->axes[2];
    RlFloats x[3], y[3], z[3], w[3], scale = space->inverse[kz], zero = {0};
    RlFloats shear_x = space->direction[kx] * scale, shear_y = space->direction[ky] * scale;
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++) {
        z[i] = record->corners[kz][3 * side + i] - space->origin[kz];
        x[i] = (record->corners[kx][3 * side + i] - space->origin[kx]) - shear_x * z[i];
        y[i] = (record->corners[ky][3 * side + i] - space->origin[ky]) - shear_y * z[i];
    }
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++)
        w[i] = x[(i + 1) % 3] * y[(i + 2) % 3] - y[(i + 1) % 3] * x[(i + 2) % 3];
    RlFloats clearance = rl_floats_max(rl_floats_min(rl_floats_min(w[0], w[1]), w[2]),
                                       -rl_floats_max(rl_floats_max(w[0], w[1]), w[2]));
    rays &= rl_lanes_at_most(zero, clearance);
    if (!rays)
        return;
    RlFloats area = w[0] + w[1] + w[2];
    RlFloats t = (w[0] * z[0] + w[1] * z[1] + w[2] * z[2]) / area * scale;
    unsigned close_calls = rl_lanes_at_most(clearance, zero);
    rays &= close_calls | (rl_lanes_less(packet->t_min, t) & rl_lanes_less(t, packet->t_max));
    if (!rays)
        return;
    RlFloats u = w[1] / area, v = w[2] / area;
    unsigned front = ~(rl_lanes_less(zero, area) ^ rl_lanes_less(scale, zero));
    for (; rays; rays &= rays - 1) {
        unsigned lane = rl_lanes_first(rays);
        RlSearch *search = lend_search(packet, lane);
        RlCounters before = search->result->counters;
        if (close_calls >> lane & 1) {
            RlLocalRay ray = ray_of_lane(packet, lane);
            rl_search_close_call(search, &ray, record, side);
        } else {
            RlHit hit = {.t = t[lane],
                         .u = u[lane],
                         .v = v[lane],
                         .geometry = record->items[side].geometry,
                         .primitive = record->items[side].primitive,
                         .front_face = front >> lane & 1};
            rl_search_offer_triangle(search, &hit, record->geometry_flags[side]);
        }
        charge_shaders(packet, &before);
        take_back_search(packet, lane);
    }
}

RL_INLINE void take_up_triangles(Packet *packet, const RlPackedTriangles *records, unsigned rays) {
    if (packet->search.ray_flags & RL_RAY_SKIP_TRIANGLES)
        return;
    for (uint32_t i = 0; i < records->remaining; i++) {
        rays &= packet->searching;
        rl_ints_add(&packet->triangle_tests, rays, 1);
        test_triangle(packet, &records[i / 2], i % 2, rays);
    }
}

static void take_up_other(Packet *packet, const uint32_t *record, unsigned rays) {
    for (; rays; rays &= rays - 1) {
        unsigned lane = rl_lanes_first(rays);
        RlLocalRay ray = ray_of_lane(packet, lane);
        RlSearch *search = lend_search(packet, lane);
        RlCounters before = search->result->counters;
        rl_batch_search_leaf(packet->batch, search, &ray, record);
        charge_shaders(packet, &before);
        take_back_search(packet, lane);
    }
}

/* Rays that head another way in the node's space take it up afterwards, and count it then. */
RL_INLINE void put_off(Packet *packet, RlRef ref, unsigned rays) {
    if (G_LIKELY(!rays))
        return;
    push(packet, ref, rays);
    rl_ints_add(&packet->loops, rays, UINT32_MAX);
}

RL_INLINE void take_up_instance(Packet *packet, const RlPackedInstance *instance, RlRef ref,
                                unsigned rays) {
    rays &= rl_lanes_negative(-(packet->masks & instance->mask));
    if (!rays)
        return;
    Space *space = &packet->spaces[0];
    unsigned entering = 0;
    if (instance->blas != RL_NONE) {
        apply_columns(instance->inverse, &packet->spaces[1], space);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++)
            space->origin[axis] += instance->inverse[3][axis];
        unsigned valid = rays;
        entering = settle_space(space, &valid);
        put_off(packet, ref, valid & ~entering);
        rays &= entering | ~valid;
        space->records = packet->batch->scene->blas_records[instance->blas];
    }
    rl_ints_add(&packet->instances, rays, 1);
    packet->search.instance = instance->instance;
    packet->search.instance_flags = instance->flags;
    if (packet->search.options->instance_costs)
        packet->search.options->instance_costs[instance->instance].entries +=
            (unsigned)__builtin_popcount(rays);
    push(packet, instance->entry, entering);
}

static void take_up_turned_box(Packet *packet, const Space *space, const RlPackedTurnedBox *box,
                               RlRef ref, unsigned rays) {
    Space turned;
    apply_columns(box->rotation, space, &turned);
    unsigned valid = rays, alike = settle_space(&turned, &valid);
    put_off(packet, ref, valid & ~alike);
    RlInstanceCost *costs = packet->search.options->instance_costs;
    if (costs && !(ref & RL_REF_OUTER) && packet->search.instance != RL_NONE)
        costs[packet->search.instance].loops -= (unsigned)__builtin_popcount(valid & ~alike);
    rl_ints_add(&packet->box_tests, rays & (alike | ~valid), box->halves->count);
    take_up_box(packet, &turned, box->halves, ref, alike, 8);
}

/* Returns the number of steps. */
RL_INLINE uint32_t empty_stack(Packet *packet, const RlPacketEntry *bottom) {
    RlInstanceCost *costs =
        packet->batch->target.is_blas ? NULL : packet->search.options->instance_costs;
    uint32_t steps = 0;
    while (packet->top > bottom) {
        RlPacketEntry entry = *--packet->top;
        unsigned rays = entry.rays & packet->searching;
        if (!rays)
            continue;
        steps++;
        rl_ints_add(&packet->loops, rays, 1);
        if (costs && !(entry.ref & RL_REF_OUTER))
            costs[packet->search.instance].loops += (unsigned)__builtin_popcount(rays);
        const Space *space = &packet->spaces[entry.ref / RL_REF_OUTER % 2];
        const void *record = rl_ref_record(space->records, entry.ref);
        RlPackedKind kind = entry.ref & RL_REF_KIND;
        if (kind == RL_PACKED_BOX) {
            rl_ints_add(&packet->box_tests, rays, ((const RlPackedBox *)record)->count);
            take_up_box(packet, space, record, entry.ref, rays, 4);
        } else if (kind == RL_PACKED_TRIANGLES) {
            take_up_triangles(packet, record, rays);
        } else if (kind == RL_PACKED_INSTANCE) {
            take_up_instance(packet, record, entry.ref, rays);
        } else if (kind == RL_PACKED_WIDE_BOX) {
            rl_ints_add(&packet->box_tests, rays, ((const RlPackedBox *)record)->count);
            take_up_box(packet, space, record, entry.ref, rays, 8);
        } else if (kind == RL_PACKED_TURNED_BOX) {
            take_up_turned_box(packet, space, record, entry.ref, rays);
        } else if (!(entry.ref & RL_REF_OUTER)) {
            take_up_other(packet, record, rays);
        }
    }
    return steps;
}

float rl_trace_packet(const RlBatch *batch, const uint32_t *positions, unsigned count,
                      RlPacketEntry *stack) {
    Packet packet;
    Space *space = &packet.spaces[!batch->target.is_blas];
    for (unsigned lane = 0; lane < RL_LANES; lane++) {
        const RlRay *ray = &batch->rays[positions[MIN(lane, count - 1)]];
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            space->origin[axis][lane] = ray->origin[axis];
            space->direction[axis][lane] = ray->direction[axis];
        }
        packet.t_min[lane] = ray->t_min;
        packet.t_max[lane] = ray->t_max;
        packet.masks[lane] = (int32_t)ray->mask;
    }
    for (unsigned lane = 0; lane < count; lane++)
        rl_result_clear(&batch->results[positions[lane]]);
    packet.loops = packet.instances = packet.box_tests = packet.box_hits = packet.triangle_tests =
        (RlInts){0};
    packet.batch = batch;
    packet.positions = positions;
    packet.top = stack;
    packet.search.options = batch->options;
    rl_search_start(&packet.search, &batch->rays[positions[0]], 0, NULL);
    packet.searching = ((1U << count) - 1) & rl_lanes_at_most(rl_floats_splat(0), packet.t_min) &
                       rl_lanes_at_most(packet.t_min, packet.t_max);
    packet.t_min = rl_floats_abs(packet.t_min);
    space->records = batch->tree->records;

    uint32_t steps = 0, loops = 0;
    for (unsigned waiting = packet.searching; waiting;) {
        unsigned alike = settle_space(space, &waiting);
        waiting &= ~alike;
        push(&packet, batch->tree->root, alike);
        steps += empty_stack(&packet, stack);
    }
    for (unsigned lane = 0; lane < count; lane++) {
        RlCounters *counters = &batch->results[positions[lane]].counters;
        loops += counters->loops = (uint32_t)packet.loops[lane];
        counters->instances = (uint32_t)packet.instances[lane];
        counters->box_tests = (uint32_t)packet.box_tests[lane];
        counters->box_hits = (uint32_t)packet.box_hits[lane];
        counters->triangle_tests += (uint32_t)packet.triangle_tests[lane];
    }
    return steps ? (float)loops / (float)steps : (float)count;
}
