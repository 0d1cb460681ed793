/* Hits found without a tree or a kernel, in double precision, to check both against. */
#pragma once

#include "core/trace/trace.h"

/* Loads and builds, or fails the test. `hardware` is a model's name, or NULL. */
RlTracer *rl_open_tracer(const char *path, const char *hardware);

static inline const RlCapture *rl_capture_of(const RlTracer *tracer) {
    return rl_tracer_scene(tracer)->capture;
}

/* Seeded rays from around a TLAS: most at one of its primitives, some anywhere in it. */
GArray *rl_aim_rays(const RlCapture *capture, uint32_t tlas, unsigned count);

/* Traces the rays on a TLAS of `tracer`, and asserts that they hit what brute force over TLAS
 * `source_tlas` of `source` hits: the same distance, and with `same_numbers` the same primitive
 * unless another ties with it. Returns the number of hits. */
unsigned rl_expect_brute_force_hits(const RlTracer *tracer, uint32_t tlas, const RlCapture *source,
                                    uint32_t source_tlas, const GArray *rays, bool same_numbers);
