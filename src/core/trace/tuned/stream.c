/* Traces unrelated rays many at a time. Each waits in a queue for the kind of node that it takes up
 * next, while that node is fetched. A queue is worked off in several short loops with no branch
 * that depends on a ray, so that the processor overlaps the steps of many rays. */
#include "core/trace/tuned/stream-boxes.h"
#include "core/trace/tuned/stream-leaves.h"

enum { QUEUES = 2 * RL_REF_OUTER, BOX_ROUNDS = 3 };

typedef struct {
    Flight flights[RAYS_IN_FLIGHT];
    Flight **tails[QUEUES];
    Flight *queues[QUEUES][RAYS_IN_FLIGHT]; /* By the low bits of an RlRef. */
    const RlRayBatch *batch;
    const uint32_t *next, *end; /* The rays that have yet to start. */
    size_t in_flight;
} Stream;

RL_INLINE void queue_for_next(Stream *stream, Flight *flight) {
    size_t ref = *--flight->top;
    const char *next = flight->records[ref / RL_REF_OUTER % 2] + 2 * ref;
    flight->next = next;
    rl_prefetch_record(next);
    *stream->tails[ref % QUEUES]++ = flight;
}

/* Gives the flight the next valid ray; false if there is none. */
RL_INLINE bool start_ray(Stream *stream, Flight *flight) {
    const RlRayBatch *batch = stream->batch;
    while (stream->next < stream->end) {
        size_t position = *stream->next++;
        const RlRay *ray = &batch->rays[position];
        rl_result_clear(&batch->results[position]);
        if (!rl_space_init(&flight->spaces[!batch->target.is_blas], rl_float3_load(ray->origin),
                           rl_float3_load(ray->direction)) ||
            !(ray->t_min >= 0 && ray->t_min <= ray->t_max))
            continue;
        flight->range.entry = rl_float4_splat(fabsf(ray->t_min));
        flight->range.negated_leave = rl_float4_splat(-ray->t_max);
        flight->mask = ray->mask;
        flight->counters = (RlCounters){0};
        rl_hit_search_start(&flight->search, ray, position, &batch->results[position]);
        flight->bottom[1] = batch->tree->root;
        flight->top = flight->bottom + 2;
        return true;
    }
    return false;
}

/* Returns how many of the flights go on with another ray. They are then first in the queue. */
RL_INLINE size_t end_rays(Stream *stream, Queue queue) {
    size_t started = 0;
    for (size_t i = 0; i < queue.count; i++) {
        Flight *flight = queue.flights[i];
        flight->search.result->counters = flight->counters;
        if (flight->search.ray_flags & RL_RAY_SKIP_TRIANGLES)
            flight->search.result->counters.triangle_tests = 0;
        started += start_ray(stream, flight);
    }
    stream->in_flight -= queue.count - started;
    return started;
}

/* Steps every ray in a queue. They may join it again, but never ahead of where it is being read. */
RL_INLINE void run_queue(Stream *stream, unsigned number) {
    const RlRayBatch *batch = stream->batch;
    Flight **flights = stream->queues[number];
    Queue queue = {flights, (size_t)(stream->tails[number] - flights), number};
    if (queue.count == 0)
        return;
    stream->tails[number] = flights;
    RlPackedKind kind = number & RL_REF_KIND;
    if (kind == RL_PACKED_TRIANGLES) {
        take_up_triangles(batch, queue);
    } else if (kind == RL_PACKED_INSTANCE) {
        for (size_t i = 0; i < queue.count; i++)
            take_up_instance(batch, flights[i], record_of(queue, i));
    } else if (kind == RL_PACKED_OTHER) {
        take_up_others(batch, queue);
    } else if (kind == RL_PACKED_LEAVE) {
        for (size_t i = 0; i < queue.count; i++)
            rl_hit_search_add_cost(&flights[i]->search, flights[i]->search.instance,
                                   &flights[i]->on_entry);
    } else if (kind == RL_PACKED_END) {
        queue.count = end_rays(stream, queue);
    } else if (batch->options->hidden || batch->options->order != RL_ORDER_CLOSEST) {
        take_up_boxes_with_options(batch, queue);
    } else if (kind == RL_PACKED_BOX) {
        take_up_boxes(queue);
    } else {
        take_up_wide_boxes(queue, kind == RL_PACKED_TURNED_BOX);
    }
    for (size_t i = 0; i < queue.count; i++)
        queue_for_next(stream, flights[i]);
}

/* Most steps are box nodes. While those run, the other queues grow long enough to be worth a loop.
 */
static void run_queues(Stream *stream) {
    for (int round = 0; round < BOX_ROUNDS; round++) {
        run_queue(stream, RL_REF_OUTER | RL_PACKED_TURNED_BOX);
        run_queue(stream, RL_REF_OUTER | RL_PACKED_WIDE_BOX);
        run_queue(stream, RL_REF_OUTER | RL_PACKED_BOX);
        run_queue(stream, RL_PACKED_TURNED_BOX);
        run_queue(stream, RL_PACKED_WIDE_BOX);
        run_queue(stream, RL_PACKED_BOX);
    }
    run_queue(stream, RL_PACKED_TRIANGLES);
    run_queue(stream, RL_PACKED_OTHER);
    run_queue(stream, RL_PACKED_LEAVE);
    run_queue(stream, RL_REF_OUTER | RL_PACKED_OTHER);
    run_queue(stream, RL_REF_OUTER | RL_PACKED_INSTANCE);
    run_queue(stream, RL_PACKED_END);
}

void rl_trace_stream(const RlRayBatch *batch, const uint32_t *positions, size_t count) {
    Stream stream;
    stream.batch = batch;
    stream.next = positions;
    stream.end = positions + count;
    for (size_t number = 0; number < QUEUES; number++)
        stream.tails[number] = stream.queues[number];
    /* An odd number of cache lines apart, the stacks do not compete for a place in the cache. */
    size_t stack_size = (rl_ray_batch_stack_size(batch) / 16 + 1) * 16 | 16;
    size_t flights = MIN(count, RAYS_IN_FLIGHT);
    g_autofree RlRef *stacks = g_new(RlRef, flights * stack_size);
    for (stream.in_flight = 0; stream.in_flight < flights; stream.in_flight++) {
        Flight *flight = &stream.flights[stream.in_flight];
        flight->bottom = stacks + stream.in_flight * stack_size;
        flight->bottom[0] = RL_PACKED_END;
        flight->records[0] = flight->records[1] = batch->tree->records;
        flight->search.options = batch->options;
        flight->search.counters = &flight->counters;
        if (!start_ray(&stream, flight))
            break;
        queue_for_next(&stream, flight);
    }
    while (stream.in_flight > 0)
        run_queues(&stream);
}
