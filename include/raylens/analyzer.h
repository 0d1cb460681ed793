/* Opens a capture, summarises it and traces rays through it, as raylens-cli does.
 *
 * An analyzer does not change once it is open, so several threads may use one at once. A call that
 * fails returns NULL or false and fills `error`, which may be NULL. */
#ifndef RAYLENS_ANALYZER_H
#define RAYLENS_ANALYZER_H

#include "types.h"

RL_BEGIN_DECLS

typedef struct RlAnalyzer RlAnalyzer;

typedef struct RlAnalyzerOptions {
    /* The model to build trees for, such as "rdna4". NULL keeps a driver's trees, and uses the
     * default model where there are none. */
    const char *hardware;
    uint32_t threads; /* 0 means one for each core. */
    uint64_t reserved[4];
} RlAnalyzerOptions;

/* The head of the Summary. */
typedef struct RlCaptureTotals {
    uint32_t tlases, blases, dispatches; /* TLASes and BLASes are the live objects, each once. */
    uint32_t empty_blases;
    uint64_t missing_blases;     /* Instances whose BLAS is not in the file. */
    uint64_t inactive_instances; /* Those with a null reference or a mask of 0. */
    uint64_t memory;             /* Bytes, of the live structures. */
    RlProvenance memory_source;
    bool damaged;                      /* Opening found part of the file lost. */
    uint32_t tlas_builds, blas_builds; /* Indices count builds, and stay below these. */
    uint64_t reserved[7];
} RlCaptureTotals;

/* Why a traced ray's counts may be too low, and it may lack its hit. */
typedef enum RlIncomplete {
    RL_INCOMPLETE_CUT_SHORT = 1,        /* It reached the limit on loops. */
    RL_INCOMPLETE_UNKNOWN_CONTENTS = 2, /* It may pass through what the file does not hold. */
} RlIncomplete;

/* What a ray hit, and the modelled work of finding it. */
typedef struct RlTracedRay {
    bool hit;
    bool front_face;
    float t, u, v; /* u and v weigh a triangle's second and third vertex. */
    uint32_t instance, geometry, primitive; /* RL_NONE for a miss. */
    uint32_t loop_count, instance_intersections;
    uint32_t box_tests, box_hits;
    uint32_t triangle_tests, triangle_hits;
    uint32_t incomplete; /* RlIncomplete bits; 0 for a ray that was traced in full. */
    uint32_t reserved[2];
} RlTracedRay;

/* Opens a .rlcap, a .rra or a model file, and builds its trees. `options` may be NULL. */
RL_API RlAnalyzer *rl_analyzer_open(const char *path, const RlAnalyzerOptions *options,
                                    RlError *error);
/* Accepts NULL. */
RL_API void rl_analyzer_close(RlAnalyzer *analyzer);

/* Returns at once. The totals live as long as the analyzer. */
RL_API const RlCaptureTotals *rl_analyzer_totals(const RlAnalyzer *analyzer);

/* The whole Summary with its warnings, as `raylens-cli info --json` prints it. The first call reads
 * every ray of the capture. Release the text with free. */
RL_API char *rl_analyzer_summary_json(const RlAnalyzer *analyzer, RlError *error);

/* Fills a result for each ray. Every non-opaque or procedural candidate is accepted, and a ray that
 * breaks Vulkan's rules misses with no work. */
RL_API bool rl_analyzer_trace(const RlAnalyzer *analyzer, uint32_t tlas, const RlRay *rays,
                              size_t count, RlTracedRay *results, RlError *error);

RL_END_DECLS

#endif
