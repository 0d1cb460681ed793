/* The records of the log: what the probes write and the decoder reads. Each is a run of units of
 * four words. Its first word is the tag, `kind << 24 | shader id`. In a ray-tracing pipeline the
 * second is the launch index, and the records of one launch lie in the order of its events. */
#pragma once

#include "capture/layer/spirv/rewrite.h"

typedef enum {
    RL_LOG_RAYGEN = 1,   /* tag, launch, width, height */
    RL_LOG_TRACE,        /* tag, launch, wave, 0; the arguments */
    RL_LOG_TRACE_END,    /* tag, launch, 0, 0 */
    RL_LOG_CLOSEST_HIT,  /* tag, launch, hit kind, 0; the hit */
    RL_LOG_MISS,         /* tag, launch, 0, 0 */
    RL_LOG_ANY_HIT,      /* tag, launch, accepted, 0; the hit, without t */
    RL_LOG_INTERSECTION, /* tag, launch, 0, 0; the hit, without t */
    /* tag, launch, accepted, 0. Absent if a hit that the shader reported ended the ray. */
    RL_LOG_INTERSECTION_END,
    RL_LOG_CALLABLE, /* tag, launch, 0, 0 */
    /* tag, x, y, z; the arguments; wave, RL_QUERY_*, 0, 0; the hit. In a pipeline, x is the launch
     * index. The last two units are updated as the query proceeds. */
    RL_LOG_QUERY,
    RL_LOG_KIND_COUNT,
} RlLogKind;

enum { RL_LOG_KIND_SHIFT = 24, RL_LOG_MAX_RECORD_UNITS = 6, RL_QUERY_STATE_UNIT = 4 };

enum {
    RL_QUERY_FINISHED = 0x1, /* Traversal ran to its end. */
    RL_QUERY_HAS_HIT = 0x2,
    RL_QUERY_HIT_KIND_SHIFT = 8,
};

/* A wave is named by the position of the record of its first lane. */
#define RL_LOG_NO_WAVE UINT32_MAX

/* How the shader named the TLAS. */
enum { RL_TLAS_UNKNOWN, RL_TLAS_BY_ADDRESS, RL_TLAS_FIRST_SET /* Plus the descriptor set. */ };

/* The widths of the fields are the bits that Vulkan reads of each argument. */
enum { RL_TABLE_OFFSET_SHIFT = 8, RL_TABLE_STRIDE_SHIFT = 12, RL_LOG_HALF_WORD = 16 };

typedef struct {
    float origin[3], t_min;
    float direction[3], t_max;
    uint32_t flags;   /* RL_TLAS_* << 16 | ray flags */
    uint32_t indices; /* miss index << 16 | table stride << 12 | table offset << 8 | cull mask */
    uint32_t tlas[2]; /* The address, low word first; or the binding and the array element. */
} RlLogArguments;

typedef struct {
    uint32_t instance, geometry, primitive;
    float t;
} RlLogHit;

typedef struct {
    uint32_t tag, launch, values[2];
    union {
        RlLogHit hit;
        RlLogArguments arguments;
    };
    uint32_t query_wave, query_state, unused[2];
    RlLogHit query_hit;
} RlLogRecord;

/* 0 for a value that is no kind. */
static inline uint32_t rl_log_units(uint32_t kind) {
    switch (kind) {
    case RL_LOG_QUERY:
        return RL_LOG_MAX_RECORD_UNITS;
    case RL_LOG_TRACE:
        return 4;
    case RL_LOG_CLOSEST_HIT:
    case RL_LOG_ANY_HIT:
    case RL_LOG_INTERSECTION:
        return 2;
    default:
        return kind > 0 && kind < RL_LOG_KIND_COUNT;
    }
}
