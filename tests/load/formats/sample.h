/* A small capture that uses every feature of format 1. tests/data/format-1.rlcap holds it too, so
 * its contents must not change. */
#pragma once

#include "load/formats/load.h"

#include <raylens/writer.h>

enum { RL_SAMPLE_BLASES = 6, RL_SAMPLE_TLASES = 2, RL_SAMPLE_DISPATCHES = 3 };

typedef struct {
    RlDispatchDesc desc;
    RlDispatchOutcome outcome;
    GArray *(*make_rays)(void); /* RlRayRecords, in the order that the writer gets them. */
} RlSampleDispatch;

extern const RlBlasDesc rl_sample_blases[RL_SAMPLE_BLASES];
extern const RlTlasDesc rl_sample_tlases[RL_SAMPLE_TLASES];
extern const RlSampleDispatch rl_sample_dispatches[RL_SAMPLE_DISPATCHES];
extern const RlSystemInfo rl_sample_system;
extern const RlExperiment rl_sample_experiments[2];
extern const char rl_sample_warning[];

void rl_sample_add(RlWriter *writer);
/* Writes it in the test's folder, and returns the path. */
char *rl_sample_write(const char *name);
