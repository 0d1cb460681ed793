/* The stream's steps at box nodes. */
#pragma once

#include "core/trace/tuned/flight.h"
#include "core/trace/tuned/ray-boxes.h"

RL_INLINE void count_box(Flight *flight, const RlPackedBox *box, unsigned hits) {
    flight->counters.loops++;
    flight->counters.box_tests += box->count;
    flight->counters.box_hits += hits;
    flight->top += hits;
}

/* For the options that only the 3D view uses. */
static inline void take_up_boxes_with_options(const RlRayBatch *batch, Queue queue) {
    bool in_target = batch->target.is_blas || queue.number & RL_REF_OUTER;
    for (size_t i = 0; i < queue.count; i++) {
        Flight *flight = queue.flights[i];
        const RlPackedBox *box = record_of(queue, i);
        RlSpace space = *space_of(queue, i);
        bool valid = (queue.number & RL_REF_KIND) != RL_PACKED_TURNED_BOX ||
                     rl_space_turn(&space, space_of(queue, i), record_of(queue, i));
        unsigned hidden = in_target ? rl_ray_batch_hidden_children(batch, box) : 0;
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
            __builtin_prefetch((const char *)record_of(queue, i) + line * RL_CACHE_LINE);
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
