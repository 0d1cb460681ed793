/* Traces unrelated rays many at a time. Each waits in a queue for the kind of node that it takes up
 * next, while that node is fetched. A queue is worked off in several short loops with no branch
 * that depends on a ray, so that the processor overlaps the steps of many rays. */
#include "trace/tuned/one-ray.h"

enum { RAYS_IN_FLIGHT = 32, CACHE_LINE = 64, QUEUES = 2 * RL_REF_OUTER };

/* Arrays of two are for a BLAS, and then for the TLAS. */
typedef struct {
    _Alignas(CACHE_LINE) RlSpans range;
    const char *next; /* The record that it takes up next, plus twice its queue's number. */
    RlRef *top;       /* Just past the last entry of its stack. */
    const char *records[2];
    RlCounters counters;
    RlSpace spaces[2];
    RlRef *bottom;
    uint32_t mask;
    RlSearch search;
    RlCounters on_entry; /* To the instance, while its cost is being counted. */
} Flight;

typedef struct {
    Flight flights[RAYS_IN_FLIGHT];
    Flight **tails[QUEUES];
    Flight *queues[QUEUES][RAYS_IN_FLIGHT]; /* By the low bits of an RlRef. */
    const RlBatch *batch;
    const uint32_t *next, *end; /* The rays that have yet to start. */
    size_t in_flight;
} Stream;

/* The rays that wait for one kind of node. */
typedef struct {
    Flight **flights;
    size_t count;
    unsigned number;
} Queue;

RL_INLINE const void *record_of(Queue queue, size_t i) {
    return queue.flights[i]->next - (size_t)2 * queue.number;
}

RL_INLINE const RlSpace *space_of(Queue queue, size_t i) {
    return &queue.flights[i]->spaces[queue.number / RL_REF_OUTER];
}

RL_INLINE void queue_for_next(Stream *stream, Flight *flight) {
    size_t ref = *--flight->top;
    const char *next = flight->records[ref / RL_REF_OUTER % 2] + 2 * ref;
    flight->next = next;
    __builtin_prefetch(next);
    __builtin_prefetch(next + CACHE_LINE);
    *stream->tails[ref % QUEUES]++ = flight;
}

RL_INLINE void count_box(Flight *flight, const RlPackedBox *box, unsigned hits) {
    flight->counters.loops++;
    flight->counters.box_tests += box->count;
    flight->counters.box_hits += hits;
    flight->top += hits;
}

/* For the options that only the 3D view uses. */
static void take_up_boxes_with_options(const RlBatch *batch, Queue queue) {
    bool in_target = batch->target.is_blas || queue.number & RL_REF_OUTER;
    for (size_t i = 0; i < queue.count; i++) {
        Flight *flight = queue.flights[i];
        const RlPackedBox *box = record_of(queue, i);
        RlSpace space = *space_of(queue, i);
        bool valid = (queue.number & RL_REF_KIND) != RL_PACKED_TURNED_BOX ||
                     rl_space_turn(&space, space_of(queue, i), record_of(queue, i));
        unsigned hidden = in_target ? rl_batch_hidden_children(batch, box) : 0;
        RlVisits visits = {0};
        for (uint32_t first = 0; valid && first < box->count; first += 4) {
            RlSpans spans;
            rl_test_boxes(&space, &flight->range, &box[first / 4], &spans);
            unsigned hits = ~(rl_int4_signs(rl_spans_to_keys(&spans)) | hidden >> first) & 15;
            for (; hits; hits &= hits - 1) {
                int lane = __builtin_ctz(hits);
                rl_visits_add(&visits, batch->options->order, box[first / 4].children[lane],
                              (float[]){spans.entry[lane], -spans.negated_leave[lane]});
            }
        }
        for (uint32_t k = 0; k < visits.count; k++)
            flight->top[k] = visits.children[visits.count - 1 - k];
        count_box(flight, box, visits.count);
    }
}

RL_INLINE void take_up_boxes(Queue queue) {
    RlSpans spans[RAYS_IN_FLIGHT];
    for (size_t i = 0; i < queue.count; i++)
        rl_test_boxes(space_of(queue, i), &queue.flights[i]->range, record_of(queue, i), &spans[i]);
    for (size_t i = 0; i < queue.count; i++) {
        Flight *flight = queue.flights[i];
        const RlPackedBox *box = record_of(queue, i);
        count_box(flight, box, rl_push_four(rl_spans_to_keys(&spans[i]), box, flight->top));
    }
}

RL_INLINE void take_up_wide_boxes(Queue queue, bool turned) {
    RlSpans spans[RAYS_IN_FLIGHT][2];
    RlSpace spaces[RAYS_IN_FLIGHT];
    int32_t invalid[RAYS_IN_FLIGHT];
    for (size_t i = 0; i < queue.count; i++)
        for (size_t line = 2; line < (turned ? 5 : 4); line++)
            __builtin_prefetch((const char *)record_of(queue, i) + line * CACHE_LINE);
    for (size_t i = 0; turned && i < queue.count; i++)
        invalid[i] = rl_space_turn(&spaces[i], space_of(queue, i), record_of(queue, i)) - 1;
    for (size_t i = 0; i < queue.count; i++) {
        const RlSpace *space = turned ? &spaces[i] : space_of(queue, i);
        const RlPackedBox *box = record_of(queue, i);
        RlSpans range = queue.flights[i]->range;
        rl_test_boxes(space, &range, box, &spans[i][0]);
        rl_test_boxes(space, &range, box + 1, &spans[i][1]);
    }
    for (size_t i = 0; i < queue.count; i++) {
        Flight *flight = queue.flights[i];
        const RlPackedBox *box = record_of(queue, i);
        const RlInt4 keys[] = {rl_spans_to_keys(&spans[i][0]) | (turned ? invalid[i] : 0),
                               rl_spans_to_keys(&spans[i][1]) | (turned ? invalid[i] : 0)};
        count_box(flight, box, rl_push_eight(keys, box, flight->top));
    }
}

/* After a candidate. A search that ended drops its stack, but still leaves its instance. */
RL_INLINE void follow_search(const RlBatch *batch, Flight *flight) {
    flight->range.negated_leave = rl_float4_splat(-flight->search.t_max);
    if (!flight->search.ended)
        return;
    flight->top = flight->bottom + 1;
    if (batch->options->instance_costs && !batch->target.is_blas)
        *flight->top++ = RL_PACKED_LEAVE;
}

RL_INLINE void offer(Flight *flight, const RlPackedTriangles *record, size_t side,
                     const RlCrossings *crossings, size_t lane) {
    const RlSpace *space = &flight->spaces[0];
    float area = crossings->area[lane];
    if (crossings->clearance[lane] == 0) {
        RlLocalRay ray = rl_space_to_ray(space, flight->range.entry[0]);
        rl_search_close_call(&flight->search, &ray, record, side);
    } else if (crossings->t[lane] < flight->search.t_max) {
        RlHit hit = {.t = crossings->t[lane],
                     .u = crossings->second_weight[lane] / area,
                     .v = crossings->third_weight[lane] / area,
                     .geometry = record->items[side].geometry,
                     .primitive = record->items[side].primitive,
                     .front_face = (area > 0) == (space->inverse[space->axes[2]] < 0)};
        rl_search_offer_triangle(&flight->search, &hit, record->geometry_flags[side]);
    }
}

/* Offers a leaf's triangles one by one. */
static void search_leaf(const RlBatch *batch, Flight *flight, const RlPackedTriangles *records) {
    uint32_t count = records->remaining;
    if (flight->search.ray_flags & RL_RAY_SKIP_TRIANGLES)
        return;
    for (uint32_t first = 0; first < count; first += RL_TRIANGLES_AT_ONCE) {
        RlCrossings crossings;
        unsigned lanes =
            rl_cross_triangles(&flight->spaces[0], flight->range.entry[0], flight->search.t_max,
                               &records[first / 2], first % 2, &crossings);
        for (; lanes; lanes &= lanes - 1) {
            uint32_t lane = (uint32_t)__builtin_ctz(lanes), triangle = first + lane / 4;
            offer(flight, &records[first / 2], triangle % 2, &crossings, lane);
            follow_search(batch, flight);
            if (flight->search.ended) {
                flight->counters.triangle_tests -= count - 1 - triangle;
                return;
            }
        }
    }
}

/* Most rays pass beside a leaf's triangles, and a short test sifts those out. */
RL_INLINE void take_up_triangles(const RlBatch *batch, Queue queue) {
    size_t near_hits[RAYS_IN_FLIGHT], count = 0;
    for (size_t i = 0; i < queue.count; i++) {
        Flight *flight = queue.flights[i];
        const RlPackedTriangles *records = record_of(queue, i);
        flight->counters.loops++;
        flight->counters.triangle_tests += records->remaining;
        bool near = rl_may_cross_pair(&flight->spaces[0], records);
        for (uint32_t first = 2; G_UNLIKELY(first < records->remaining); first += 2)
            near |= rl_may_cross_pair(&flight->spaces[0], &records[first / 2]);
        near_hits[count] = i;
        count += near;
    }
    for (size_t i = 0; i < count; i++)
        search_leaf(batch, queue.flights[near_hits[i]], record_of(queue, near_hits[i]));
}

RL_INLINE void take_up_instance(const RlBatch *batch, Flight *flight,
                                const RlPackedInstance *instance) {
    flight->counters.loops++;
    if (!(instance->mask & flight->mask))
        return;
    flight->counters.instances++;
    flight->search.instance = instance->instance;
    flight->search.instance_flags = instance->flags;
    if (batch->options->instance_costs) {
        flight->on_entry = flight->counters;
        *flight->top++ = RL_PACKED_LEAVE;
    }
    if (instance->blas == RL_NONE || !rl_space_enter(flight->spaces, &flight->spaces[1], instance))
        return;
    flight->records[0] = batch->scene->blas_records[instance->blas];
    *flight->top++ = instance->entry;
}

static void take_up_others(const RlBatch *batch, Queue queue) {
    for (size_t i = 0; i < queue.count; i++) {
        Flight *flight = queue.flights[i];
        flight->counters.loops++;
        if (queue.number & RL_REF_OUTER)
            continue;
        RlLocalRay ray = rl_space_to_ray(flight->spaces, flight->range.entry[0]);
        rl_batch_search_leaf(batch, &flight->search, &ray, record_of(queue, i));
        follow_search(batch, flight);
    }
}

/* Gives the flight the next valid ray; false if there is none. */
RL_INLINE bool start_ray(Stream *stream, Flight *flight) {
    const RlBatch *batch = stream->batch;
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
        rl_search_start(&flight->search, ray, position, &batch->results[position]);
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
    const RlBatch *batch = stream->batch;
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
            rl_search_add_cost(&flights[i]->search, flights[i]->search.instance,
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

/* In the order in which a ray tends to meet them, so that it takes several steps a round. */
static void run_queues(Stream *stream) {
    run_queue(stream, RL_REF_OUTER | RL_PACKED_TURNED_BOX);
    run_queue(stream, RL_REF_OUTER | RL_PACKED_WIDE_BOX);
    run_queue(stream, RL_REF_OUTER | RL_PACKED_BOX);
    run_queue(stream, RL_REF_OUTER | RL_PACKED_OTHER);
    run_queue(stream, RL_REF_OUTER | RL_PACKED_INSTANCE);
    run_queue(stream, RL_PACKED_TURNED_BOX);
    run_queue(stream, RL_PACKED_WIDE_BOX);
    run_queue(stream, RL_PACKED_BOX);
    run_queue(stream, RL_PACKED_TRIANGLES);
    run_queue(stream, RL_PACKED_OTHER);
    run_queue(stream, RL_PACKED_LEAVE);
    run_queue(stream, RL_PACKED_END);
}

void rl_trace_stream(const RlBatch *batch, const uint32_t *positions, size_t count) {
    Stream stream;
    stream.batch = batch;
    stream.next = positions;
    stream.end = positions + count;
    for (size_t number = 0; number < QUEUES; number++)
        stream.tails[number] = stream.queues[number];
    /* An odd number of cache lines apart, the stacks do not compete for a place in the cache. */
    size_t stack_size = (rl_batch_stack_size(batch) / 16 + 1) * 16 | 16;
    size_t flights = MIN(count, RAYS_IN_FLIGHT);
    RlRef *stacks = g_new(RlRef, flights * stack_size);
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
    g_free(stacks);
}
