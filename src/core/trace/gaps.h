/* Where a traversal cannot count all of a ray's work. */
#pragma once

#include "core/trace/trace.h"

/* A ray that has taken more loops enters no further instance. Without that, a small file that
 * stacks many instances of many triangles would cost each ray their product. */
#define RL_MAX_RAY_LOOPS (1 << 20)

/* Then the ray's counters may be too low, and it may lack its hit. */
static inline bool rl_is_cut_short(uint32_t loops) {
    return loops > RL_MAX_RAY_LOOPS;
}

/* Of the instances that a ray's mask lets it see. A structure whose contents are unknown has no
 * bounds either, so any such ray may pass through it. */
typedef enum { RL_CONTENTS_KNOWN, RL_CONTENTS_PARTLY_KNOWN, RL_CONTENTS_UNKNOWN } RlContents;

/* RL_CONTENTS_KNOWN for a `tlas` of RL_NONE. */
RlContents rl_tracer_contents(const RlTracer *tracer, uint32_t tlas, uint32_t mask);
