/* What the rules work from. */
#pragma once

#include "advisor/finding.h"
#include "advisor/trial.h"

/* A saving below this is the builder's noise, and not reported. */
#define RL_NOISE 0.005

/* How a BLAS is used, and how it changes over time. */
typedef struct {
    uint64_t instances;     /* That refer to it, whatever their mask. */
    uint32_t successor;     /* The build that replaced it, or RL_NONE. */
    bool traceable;         /* Its contents are known, and it is not empty. */
    bool updated;           /* Or it allows updates, and has not been watched for long. */
    bool rebuilt;           /* More than once. */
    bool forced_non_opaque; /* By the flag of an instance. */
    bool rejects; /* Its any-hit shader does; set by the rule that looks for those that do not. */
} RlBlasUse;

typedef struct {
    RlAnalysis *analysis;
    const RlStudy *study; /* NULL when only errors are asked for. */
    const RlCapture *capture;
    RlBlasUse *uses;
    RlJob *job;
    bool stands_without_fix; /* Set by a rule of work: report it even if the fix saves nothing. */
} RlInquiry;

bool rl_inquiry_init(RlInquiry *inquiry, RlAnalysis *analysis, const RlStudy *study, RlJob *job,
                     GError **error);
void rl_inquiry_clear(RlInquiry *inquiry);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlInquiry, rl_inquiry_clear)

/* In use, and the same in every frame, so that it can be reshaped or shared once and for all. */
static inline bool rl_is_static(const RlBlasUse *use) {
    return use->traceable && use->instances > 0 && !use->updated && !use->rebuilt;
}

bool rl_is_rebuilt_every_frame(const RlBuildInfo *build);
/* It has lived for long enough that what has not happened to it probably will not. */
bool rl_is_long_lived(const RlBuildInfo *build);

/* The share of all loops that are inside a BLAS. */
double rl_inquiry_share(const RlInquiry *inquiry, uint32_t blas);

/* Builds the edits and replays the sample. */
bool rl_inquiry_try(const RlInquiry *inquiry, const GPtrArray *edits, RlReplayed *replayed,
                    GError **error);
