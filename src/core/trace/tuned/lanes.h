/* The widest vectors of the instruction set, with a ray in each lane. A set of lanes is an integer
 * with a bit for each. */
#pragma once

#include "core/bvh/vector.h"
#include "core/trace/tuned/tuned.h"

#if defined(__AVX512F__)
#define RL_LANES 16U
#elif defined(__AVX2__)
#define RL_LANES 8U
#else
#define RL_LANES 4U
#endif

typedef float RlFloats __attribute__((vector_size(4 * RL_LANES)));
typedef int32_t RlInts __attribute__((vector_size(4 * RL_LANES)));

#if RL_LANES == 16

#include <immintrin.h>
#define rl_floats_min _mm512_min_ps
#define rl_floats_max _mm512_max_ps
#define rl_lanes_negative(v) ((unsigned)_mm512_movepi32_mask((__m512i)(v)))
#define rl_lanes_less(a, b) ((unsigned)_mm512_cmp_ps_mask(a, b, _CMP_LT_OQ))
#define rl_lanes_at_most(a, b) ((unsigned)_mm512_cmp_ps_mask(a, b, _CMP_LE_OQ))

RL_INLINE void rl_ints_add(RlInts *sums, unsigned lanes, uint32_t amount) {
    *sums = (RlInts)_mm512_mask_add_epi32((__m512i)*sums, (__mmask16)lanes, (__m512i)*sums,
                                          _mm512_set1_epi32((int)amount));
}

#define rl_floats_select(lanes, yes, no) _mm512_mask_blend_ps((__mmask16)(lanes), no, yes)

#else

#if RL_LANES == 8
#include <immintrin.h>
#define rl_floats_min _mm256_min_ps
#define rl_floats_max _mm256_max_ps
#define rl_lanes_negative(v) ((unsigned)_mm256_movemask_ps((__m256)(v)))
#define RL_LANE_BITS ((RlInts){1, 2, 4, 8, 16, 32, 64, 128})
#else
#define rl_floats_min rl_float4_min
#define rl_floats_max rl_float4_max
#define rl_lanes_negative(v) rl_int4_signs((RlInt4)(v))
#define RL_LANE_BITS ((RlInts){1, 2, 4, 8})
#endif

#define rl_lanes_less(a, b) rl_lanes_negative((a) < (b))
#define rl_lanes_at_most(a, b) rl_lanes_negative((a) <= (b))

RL_INLINE RlInts rl_lanes_to_mask(unsigned lanes) {
    return (RL_LANE_BITS & (int32_t)lanes) == RL_LANE_BITS;
}

RL_INLINE void rl_ints_add(RlInts *sums, unsigned lanes, uint32_t amount) {
    *sums += rl_lanes_to_mask(lanes) & (int32_t)amount;
}

RL_INLINE RlFloats rl_floats_select(unsigned lanes, RlFloats yes, RlFloats no) {
    RlInts mask = rl_lanes_to_mask(lanes);
    return (RlFloats)((mask & (RlInts)yes) | (~mask & (RlInts)no));
}

#endif

RL_INLINE RlFloats rl_floats_splat(float value) {
    return value - (RlFloats){0};
}

RL_INLINE RlFloats rl_floats_abs(RlFloats v) {
    return (RlFloats)((RlInts)v & INT32_MAX);
}

RL_INLINE unsigned rl_lanes_first(unsigned lanes) {
    return (unsigned)__builtin_ctz(lanes);
}
