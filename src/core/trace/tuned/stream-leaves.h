/* The stream's steps at leaves. */
#pragma once

#include "core/trace/tuned/flight.h"
#include "core/trace/tuned/ray-triangles.h"

/* After a candidate. A search that ended drops its stack, but still leaves its instance. */
RL_INLINE void follow_search(const RlRayBatch *batch, Flight *flight) {
    flight->range.negated_leave = rl_float4_splat(-flight->search.t_max);
    if (!flight->search.ended)
        return;
    flight->top = flight->bottom + 1;
    if (batch->options->instance_costs && !batch->target.is_blas)
        *flight->top++ = RL_PACKED_LEAVE;
}

RL_INLINE void offer(Flight *flight, const RlPackedTriangle *triangle, const RlCrossings *crossings,
                     size_t lane) {
    const RlSpace *space = &flight->spaces[0];
    float area = crossings->area[lane];
    if (crossings->clearance[lane] == 0) {
        RlLocalRay ray = rl_space_to_ray(space, flight->range.entry[0]);
        rl_hit_search_close_call(&flight->search, &ray, triangle);
    } else if (crossings->t[lane] < flight->search.t_max) {
        RlHit hit = {.t = crossings->t[lane],
                     .u = crossings->second_weight[lane] / area,
                     .v = crossings->third_weight[lane] / area,
                     .geometry = triangle->item.geometry,
                     .primitive = triangle->item.primitive,
                     .front_face = (area > 0) == (space->inverse[space->axes[2]] < 0)};
        rl_hit_search_offer_triangle(&flight->search, &hit, triangle->geometry_flags);
    }
}

/* Offers a leaf's triangles one by one. */
static inline void search_leaf(const RlRayBatch *batch, Flight *flight,
                               const RlPackedTriangle *triangles) {
    uint32_t count = triangles->remaining;
    if (flight->search.ray_flags & RL_RAY_SKIP_TRIANGLES)
        return;
    for (uint32_t first = 0; first < count; first += RL_TRIANGLES_AT_ONCE) {
        RlCrossings crossings;
        unsigned lanes = rl_cross_triangles(&flight->spaces[0], flight->range.entry[0],
                                            flight->search.t_max, &triangles[first], &crossings);
        for (; lanes; lanes &= lanes - 1) {
            uint32_t lane = (uint32_t)__builtin_ctz(lanes), triangle = first + lane / 4;
            offer(flight, &triangles[triangle], &crossings, lane);
            follow_search(batch, flight);
            if (flight->search.ended) {
                flight->counters.triangle_tests -= count - 1 - triangle;
                return;
            }
        }
    }
}

/* Most rays pass beside a leaf's triangles, and a short test sifts those out. */
RL_INLINE void take_up_triangles(const RlRayBatch *batch, Queue queue) {
    size_t near_hits[RAYS_IN_FLIGHT], count = 0;
    for (size_t i = 0; i < queue.count; i++) {
        Flight *flight = queue.flights[i];
        const RlPackedTriangle *triangles = record_of(queue, i);
        flight->counters.loops++;
        flight->counters.triangle_tests += triangles->remaining;
        bool near = rl_may_cross_pair(&flight->spaces[0], triangles);
        for (uint32_t first = 2; G_UNLIKELY(first < triangles->remaining); first += 2)
            near |= rl_may_cross_pair(&flight->spaces[0], &triangles[first]);
        near_hits[count] = i;
        count += near;
    }
    for (size_t i = 0; i < count; i++)
        search_leaf(batch, queue.flights[near_hits[i]], record_of(queue, near_hits[i]));
}

RL_INLINE void take_up_instance(const RlRayBatch *batch, Flight *flight,
                                const RlPackedInstance *instance) {
    flight->counters.loops++;
    if (!(instance->mask & flight->mask) || flight->counters.loops > RL_MAX_RAY_LOOPS)
        return;
    flight->counters.instances++;
    flight->search.instance = instance->instance;
    flight->search.instance_flags = instance->flags;
    if (batch->options->instance_costs) {
        const RlInstanceCost *cost = &batch->options->instance_costs[instance->instance];
        __builtin_prefetch(&cost->loops, 1); /* It may lie across two cache lines. */
        __builtin_prefetch(&cost->any_hit_rejections, 1);
        flight->on_entry = flight->counters;
        *flight->top++ = RL_PACKED_LEAVE;
    }
    if (instance->blas == RL_NONE || !rl_space_enter(flight->spaces, &flight->spaces[1], instance))
        return;
    flight->records[0] = batch->scene->blas_records[instance->blas];
    *flight->top++ = instance->entry;
}

static inline void take_up_others(const RlRayBatch *batch, Queue queue) {
    for (size_t i = 0; i < queue.count; i++) {
        Flight *flight = queue.flights[i];
        flight->counters.loops++;
        if (queue.number & RL_REF_OUTER)
            continue;
        RlLocalRay ray = rl_space_to_ray(flight->spaces, flight->range.entry[0]);
        rl_ray_batch_search_leaf(batch, &flight->search, &ray, record_of(queue, i));
        follow_search(batch, flight);
    }
}
