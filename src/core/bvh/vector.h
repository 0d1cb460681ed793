/* Four lanes of floats or integers, on any processor. The compiler's vector types supply the
 * arithmetic; this adds what C has no operator for. */
#pragma once

#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef float RlFloat4 __attribute__((vector_size(16)));
typedef int32_t RlInt4 __attribute__((vector_size(16)));

static inline RlFloat4 rl_float4_splat(float value) {
    return (RlFloat4){value, value, value, value};
}

static inline RlFloat4 rl_float4_load(const void *from) {
    RlFloat4 value;
    memcpy(&value, from, sizeof value);
    return value;
}

/* `mask` is the result of a comparison: each lane is all ones or all zeros. */
static inline RlFloat4 rl_float4_select(RlInt4 mask, RlFloat4 yes, RlFloat4 no) {
    return (RlFloat4)((mask & (RlInt4)yes) | (~mask & (RlInt4)no));
}

/* Both give `b` where either is NaN. */
static inline RlFloat4 rl_float4_min(RlFloat4 a, RlFloat4 b) {
#ifdef __SSE2__
    return _mm_min_ps(a, b);
#else
    return rl_float4_select(a < b, a, b);
#endif
}

static inline RlFloat4 rl_float4_max(RlFloat4 a, RlFloat4 b) {
#ifdef __SSE2__
    return _mm_max_ps(a, b);
#else
    return rl_float4_select(a > b, a, b);
#endif
}

/* Bit N is the sign bit of lane N. */
static inline unsigned rl_int4_signs(RlInt4 lanes) {
#ifdef __SSE2__
    return (unsigned)_mm_movemask_ps((RlFloat4)lanes);
#else
    RlInt4 bits = (lanes < 0) & (RlInt4){1, 2, 4, 8};
    return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}
