/* Traces neighbouring rays together, one in each lane. They share a stack whose entries say which
 * rays they are for, arranged so that each ray meets its own nodes in its own order. */
#include "core/trace/tuned/packet-boxes.h"
#include "core/trace/tuned/packet-leaves.h"

/* Returns the number of steps. */
RL_INLINE uint32_t empty_stack(Packet *packet, const RlPacketEntry *bottom) {
    uint32_t steps = 0;
    while (packet->top > bottom) {
        RlPacketEntry entry = *--packet->top;
        unsigned rays = entry.rays & packet->searching;
        if (!rays)
            continue;
        steps++;
        add_loops(packet, entry.ref, rays, 1);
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

/* Spare lanes repeat the last ray. The next packet's rays and results are fetched meanwhile. */
RL_INLINE void load_rays(Packet *packet, Space *space, const RlRayBatch *batch, size_t first,
                         unsigned count) {
    for (unsigned lane = 0; lane < RL_LANES; lane++) {
        size_t position = first + MIN(lane, count - 1);
        size_t ahead = MIN(position + RL_LANES, batch->count - 1);
        __builtin_prefetch(&batch->rays[ahead]);
        __builtin_prefetch(&batch->results[ahead], 1);
        const RlRay *ray = &batch->rays[position];
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            space->origin[axis][lane] = ray->origin[axis];
            space->direction[axis][lane] = ray->direction[axis];
        }
        packet->t_min[lane] = ray->t_min;
        packet->t_max[lane] = ray->t_max;
        packet->masks[lane] = (int32_t)ray->mask;
        rl_result_clear(&batch->results[position]);
    }
}

float rl_trace_packet(const RlRayBatch *batch, size_t first, unsigned count, RlPacketEntry *stack) {
    Packet packet;
    Space *space = &packet.spaces[!batch->target.is_blas];
    load_rays(&packet, space, batch, first, count);
    packet.loops = packet.instances = packet.box_tests = packet.box_hits = packet.triangle_tests =
        (RlInts){0};
    packet.batch = batch;
    packet.first = first;
    packet.top = stack;
    packet.costs = batch->target.is_blas ? NULL : batch->options->instance_costs;
    packet.hides = batch->options->hidden != NULL;
    packet.search.options = batch->options;
    rl_hit_search_start(&packet.search, &batch->rays[first], 0, NULL);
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
        RlCounters *counters = &batch->results[first + lane].counters;
        loops += counters->loops = (uint32_t)packet.loops[lane];
        counters->instances = (uint32_t)packet.instances[lane];
        counters->box_tests = (uint32_t)packet.box_tests[lane];
        counters->box_hits = (uint32_t)packet.box_hits[lane];
        counters->triangle_tests += (uint32_t)packet.triangle_tests[lane];
    }
    return steps ? (float)loops / (float)steps : (float)count;
}
