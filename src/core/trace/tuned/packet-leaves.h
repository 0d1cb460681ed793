/* A packet's steps at leaves. */
#pragma once

#include "core/trace/tuned/packet.h"

static inline RlHitSearch *lend_search(Packet *packet, unsigned lane) {
    RlHitSearch *search = &packet->search;
    search->position = packet->first + lane;
    search->result = &packet->batch->results[search->position];
    search->counters = &search->result->counters;
    search->t_max = packet->t_max[lane];
    search->ended = false;
    return search;
}

static inline void take_back_search(Packet *packet, unsigned lane) {
    packet->t_max[lane] = packet->search.t_max;
    packet->searching &= ~((unsigned)packet->search.ended << lane);
}

static inline RlLocalRay ray_of_lane(const Packet *packet, unsigned lane) {
    const RlFloats *o = packet->spaces[0].origin, *d = packet->spaces[0].direction;
    RlLocalRay ray;
    rl_local_ray_init(&ray, (float[]){o[0][lane], o[1][lane], o[2][lane]},
                      (float[]){d[0][lane], d[1][lane], d[2][lane]}, packet->t_min[lane]);
    return ray;
}

/* Charges the any-hit calls of a step to its instance, since `before`. */
RL_INLINE void charge_shaders(const Packet *packet, const RlCounters *before) {
    const RlHitSearch *search = &packet->search;
    if (!packet->costs)
        return;
    RlInstanceCost *cost = &packet->costs[search->instance];
    cost->any_hit_calls += search->counters->any_hit_calls - before->any_hit_calls;
    cost->any_hit_rejections += search->counters->any_hit_rejections - before->any_hit_rejections;
}

/* Where the rays meet one triangle. */
typedef struct {
    RlFloats t, u, v;
    unsigned front, close_calls;
} Crossings;

RL_INLINE RlHit hit_of_lane(RlLeafItem item, const Crossings *crossings, unsigned lane) {
    return (RlHit){.t = crossings->t[lane],
                   .u = crossings->u[lane],
                   .v = crossings->v[lane],
                   .geometry = item.geometry,
                   .primitive = item.primitive,
                   .front_face = crossings->front >> lane & 1};
}

static inline void offer_each(Packet *packet, const RlPackedTriangle *triangle,
                              const Crossings *crossings, unsigned rays) {
    for (; rays; rays &= rays - 1) {
        unsigned lane = rl_lanes_first(rays);
        RlHitSearch *search = lend_search(packet, lane);
        RlCounters before = *search->counters;
        if (crossings->close_calls >> lane & 1) {
            RlLocalRay ray = ray_of_lane(packet, lane);
            rl_hit_search_close_call(search, &ray, triangle);
        } else {
            RlHit hit = hit_of_lane(triangle->item, crossings, lane);
            rl_hit_search_offer_triangle(search, &hit, triangle->geometry_flags);
        }
        charge_shaders(packet, &before);
        take_back_search(packet, lane);
    }
}

/* What offer_each comes to when nothing can turn the triangle down. */
RL_INLINE void commit_all(Packet *packet, RlLeafItem item, const Crossings *crossings,
                          unsigned rays) {
    const RlHitSearch *search = &packet->search;
    uint32_t instance = search->instance;
    unsigned front =
        crossings->front ^ (search->instance_flags & RL_INSTANCE_FLIP_FACING ? ~0U : 0);
    packet->t_max = rl_floats_select(rays, crossings->t, packet->t_max);
    packet->searching &= search->ray_flags & RL_RAY_TERMINATE_ON_FIRST_HIT ? ~rays : ~0U;
    for (; rays; rays &= rays - 1) {
        unsigned lane = rl_lanes_first(rays);
        RlTraceResult *result = &packet->batch->results[packet->first + lane];
        result->found = true;
        result->hit = hit_of_lane(item, crossings, lane);
        result->hit.instance = instance;
        result->hit.front_face = front >> lane & 1;
        result->counters.triangle_hits++;
    }
}

RL_INLINE void test_triangle(Packet *packet, const RlPackedTriangle *triangle, unsigned rays) {
    const Space *space = &packet->spaces[0];
    unsigned kx = space->axes[0], ky = space->axes[1], kz = space->axes[2];
    RlFloats x[3], y[3], z[3], w[3], scale = -space->negated_inverse[kz], zero = {0};
    RlFloats shear_x = space->direction[kx] * scale, shear_y = space->direction[ky] * scale;
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++) {
        z[i] = triangle->corners[kz][i] - space->origin[kz];
        x[i] = (triangle->corners[kx][i] - space->origin[kx]) - shear_x * z[i];
        y[i] = (triangle->corners[ky][i] - space->origin[ky]) - shear_y * z[i];
    }
    unsigned negative = 0, positive = 0;
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++) {
        RlFloats rough = x[i] * y[(i + 1) % 3] - y[i] * x[(i + 1) % 3];
        negative |= rl_lanes_less(rough, zero);
        positive |= rl_lanes_less(zero, rough);
    }
    rays &= ~(negative & positive);
    if (!rays)
        return;
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++)
        w[i] = RL_EXACT_CROSS(x[(i + 1) % 3], y[(i + 2) % 3], y[(i + 1) % 3], x[(i + 2) % 3]);
    RlFloats clearance = rl_floats_max(rl_floats_min(rl_floats_min(w[0], w[1]), w[2]),
                                       -rl_floats_max(rl_floats_max(w[0], w[1]), w[2]));
    rays &= rl_lanes_at_most(zero, clearance);
    RlFloats area = w[0] + w[1] + w[2];
    RlFloats t = (w[0] * z[0] + w[1] * z[1] + w[2] * z[2]) / area * scale;
    unsigned close_calls = rl_lanes_at_most(clearance, zero);
    rays &= close_calls | (rl_lanes_less(packet->t_min, t) & rl_lanes_less(t, packet->t_max));
    if (!rays)
        return;
    Crossings crossings = {t, w[1] / area, w[2] / area,
                           ~(rl_lanes_less(zero, area) ^ rl_lanes_less(scale, zero)), close_calls};
    if (!(rays & close_calls) && rl_hit_search_takes_any(&packet->search, triangle->geometry_flags))
        commit_all(packet, triangle->item, &crossings, rays);
    else
        offer_each(packet, triangle, &crossings, rays);
}

RL_INLINE void take_up_triangles(Packet *packet, const RlPackedTriangle *triangles, unsigned rays) {
    if (packet->search.ray_flags & RL_RAY_SKIP_TRIANGLES)
        return;
    for (uint32_t i = 0; i < triangles->remaining; i++) {
        rays &= packet->searching;
        rl_ints_add(&packet->triangle_tests, rays, 1);
        test_triangle(packet, &triangles[i], rays);
    }
}

static inline void take_up_other(Packet *packet, const uint32_t *record, unsigned rays) {
    for (; rays; rays &= rays - 1) {
        unsigned lane = rl_lanes_first(rays);
        RlLocalRay ray = ray_of_lane(packet, lane);
        RlHitSearch *search = lend_search(packet, lane);
        RlCounters before = *search->counters;
        rl_ray_batch_search_leaf(packet->batch, search, &ray, record);
        charge_shaders(packet, &before);
        take_back_search(packet, lane);
    }
}

RL_INLINE void take_up_instance(Packet *packet, const RlPackedInstance *instance, RlRef ref,
                                unsigned rays) {
    rays &= rl_lanes_negative(-(packet->masks & instance->mask) &
                              (packet->loops - (RL_MAX_RAY_LOOPS + 1)));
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
    if (packet->costs)
        rl_count_entries(packet->batch->options, instance->instance,
                         (unsigned)__builtin_popcount(rays));
    push(packet, instance->entry, entering);
}
