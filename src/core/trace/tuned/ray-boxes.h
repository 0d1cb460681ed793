/* One ray against a node's boxes, and the sorting of those it hits, without a branch. The
 * operations and their order are those of rl_slab_test. */
#pragma once

#include "core/trace/tuned/space.h"

#ifdef __AVX2__
typedef int32_t RlInt8 __attribute__((vector_size(32)));
#endif

RL_INLINE void rl_test_boxes(const RlSpace *space, const RlSpans *ray, const RlPackedBox *box,
                             RlSpans *out) {
#ifdef __AVX2__
    const RlInt8 lanes = {0, 1, 2, 3, 4, 5, 6, 7};
    const __m256 negate = {0, 0, 0, 0, -0.0F, -0.0F, -0.0F, -0.0F};
    __m256 spans = _mm256_load_ps((const float *)ray);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        __m256i order = (__m256i)(lanes ^ space->near[axis]);
        __m256 sides = _mm256_permutevar8x32_ps(_mm256_load_ps(box->bounds[axis]), order);
        __m256 scale = _mm256_xor_ps(_mm256_set1_ps(space->inverse[axis]), negate);
        spans = _mm256_max_ps((sides - space->origin[axis]) * scale, spans);
    }
    _mm256_store_ps((float *)out, spans);
#else
    RlFloat4 entry = ray->entry, leave = -ray->negated_leave;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        RlFloat4 near = rl_float4_load(box->bounds[axis] + space->near[axis]);
        RlFloat4 far = rl_float4_load(box->bounds[axis] + (space->near[axis] ^ 4));
        entry = rl_float4_max((near - space->origin[axis]) * space->inverse[axis], entry);
        leave = rl_float4_min((far - space->origin[axis]) * space->inverse[axis], leave);
    }
    *out = (RlSpans){entry, -leave};
#endif
}

/* Where each box is entered, as an integer that sorts the same way; -1 for a miss. */
RL_INLINE RlInt4 rl_spans_to_keys(const RlSpans *spans) {
    return (RlInt4)spans->entry | (spans->entry > spans->negated_leave * -RL_SLAB_MARGIN);
}

/* rl_push_four and rl_push_eight store the children that were hit so that the nearest comes last,
 * and return their number. They overwrite as many entries as their names say. */
#ifdef __AVX2__

/* The order of four children, for each outcome of the six comparisons between them. Bit N of the
 * index says that the first of pair N is farther: 01, 02, 03, 12, 13, 23. */
#define RL_FARTHER(n, pair) ((n) >> (pair)&1)
#define RL_RANK_1(n) (RL_FARTHER(n, 0) + 2 - RL_FARTHER(n, 3) - RL_FARTHER(n, 4))
#define RL_RANK_2(n) (RL_FARTHER(n, 1) + RL_FARTHER(n, 3) + 1 - RL_FARTHER(n, 5))
#define RL_RANK_3(n) (RL_FARTHER(n, 2) + RL_FARTHER(n, 4) + RL_FARTHER(n, 5))
#define RL_AT(n, at)                                                                               \
    ((RL_RANK_1(n) == (at)) + 2 * (RL_RANK_2(n) == (at)) + 3 * (RL_RANK_3(n) == (at)))
#define RL_ORDER(n)                                                                                \
    { RL_AT(n, 0), RL_AT(n, 1), RL_AT(n, 2), RL_AT(n, 3) }
#define RL_ORDERS_4(n) RL_ORDER(n), RL_ORDER((n) + 1), RL_ORDER((n) + 2), RL_ORDER((n) + 3)
#define RL_ORDERS_16(n)                                                                            \
    RL_ORDERS_4(n), RL_ORDERS_4((n) + 4), RL_ORDERS_4((n) + 8), RL_ORDERS_4((n) + 12)

RL_INLINE unsigned rl_push_four(RlInt4 keys, const RlPackedBox *box, RlRef *top) {
    static const RlInt4 orders[64] = {RL_ORDERS_16(0), RL_ORDERS_16(16), RL_ORDERS_16(32),
                                      RL_ORDERS_16(48)};
    __m256i all = _mm256_castsi128_si256((__m128i)keys);
    __m256i farther = _mm256_cmpgt_epi32(
        _mm256_permutevar8x32_epi32(all, _mm256_setr_epi32(0, 0, 0, 1, 1, 2, 0, 0)),
        _mm256_permutevar8x32_epi32(all, _mm256_setr_epi32(1, 2, 3, 2, 3, 3, 0, 0)));
    RlInt4 order = orders[(unsigned)_mm256_movemask_ps((__m256)farther)];
    _mm_storeu_ps((void *)top, _mm_permutevar_ps(rl_float4_load(box->children), (__m128i)order));
    return (unsigned)__builtin_popcount(rl_int4_signs(keys) ^ 15);
}

RL_INLINE unsigned rl_push_eight(const RlInt4 keys[2], const RlPackedBox box[2], RlRef *top) {
    const RlInt8 children = {0, 1, 2, 3, 4, 5, 6, 7};
    RlInt8 all = (RlInt8)_mm256_setr_m128i((__m128i)keys[0], (__m128i)keys[1]), ranks = {0};
#pragma GCC unroll 7
    for (int step = 1; step < 8; step++) {
        RlInt8 others = children ^ step;
        RlInt8 theirs = (RlInt8)_mm256_permutevar8x32_epi32((__m256i)all, (__m256i)others);
        ranks -= theirs > all + (others > children);
    }
    /* Each child writes its number into the digit of its rank. */
    RlInt8 digits = children << 4 * ranks;
    digits |= __builtin_shufflevector(digits, digits, 4, 5, 6, 7, 0, 1, 2, 3);
    digits |= __builtin_shufflevector(digits, digits, 2, 3, 0, 1, 6, 7, 4, 5);
    digits |= __builtin_shufflevector(digits, digits, 1, 0, 3, 2, 5, 4, 7, 6);
    __m256i refs = _mm256_loadu2_m128i((const void *)box[1].children, (const void *)box->children);
    _mm256_storeu_si256((void *)top,
                        _mm256_permutevar8x32_epi32(refs, (__m256i)(digits >> 4 * children)));
    return 8 - (unsigned)__builtin_popcount((unsigned)_mm256_movemask_ps((__m256)all));
}

#else

RL_INLINE unsigned rl_push_by_rank(const RlInt4 keys[], const RlPackedBox *box, int halves,
                                   RlRef *top) {
    unsigned hits = 0;
    for (int half = 0; half < halves; half++) {
        RlInt4 ranks = {0}, children = (RlInt4){0, 1, 2, 3} + 4 * half;
#pragma GCC unroll 8
        for (int other = 0; other < 4 * halves; other++)
            ranks -= keys[other / 4][other % 4] > keys[half] + (other > children);
#pragma GCC unroll 4
        for (int lane = 0; lane < 4; lane++)
            top[ranks[lane]] = box[half].children[lane];
        static const uint8_t clear_bits[16] = {4, 3, 3, 2, 3, 2, 2, 1, 3, 2, 2, 1, 2, 1, 1, 0};
        hits += clear_bits[rl_int4_signs(keys[half])];
    }
    return hits;
}

RL_INLINE unsigned rl_push_four(RlInt4 keys, const RlPackedBox *box, RlRef *top) {
    return rl_push_by_rank(&keys, box, 1, top);
}

RL_INLINE unsigned rl_push_eight(const RlInt4 keys[2], const RlPackedBox box[2], RlRef *top) {
    return rl_push_by_rank(keys, box, 2, top);
}

#endif
