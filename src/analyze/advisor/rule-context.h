/* What the rules work from. */
#pragma once

#include "analyze/advisor/finding.h"
#include "analyze/advisor/stability.h"
#include "analyze/advisor/trial.h"

/* A saving below this is the builder's noise, and not reported. */
#define RL_NOISE 0.005

/* How a build of a BLAS is used, and how it changes over time. */
typedef struct {
    uint64_t instances; /* In the TLASes in scope, each once, whatever their mask. */
    uint32_t successor; /* The build that replaced it, or RL_NONE. */
    RlStability stability;
    bool placed;     /* A TLAS in scope refers to it. */
    bool superseded; /* A later version of it is placed too. */
    bool traceable;  /* Its contents are known, and it is not empty. */
    bool rejects; /* Its any-hit shader does; set by the rule that looks for those that do not. */
} RlBlasUse;

/* What a rule may set, to report its finding otherwise than its row does. */
typedef struct {
    RlSeverity ceiling;      /* The finding is no more severe than this. */
    const char *problem;     /* In place of the row's. */
    const char *caveat;      /* A sentence to end the message. */
    bool stands_without_fix; /* For a rule of work: report it even if the fix saves nothing. */
    bool shares_saving;      /* Say what each object saves, in proportion to its weight. */
} RlReporting;

typedef struct {
    RlAnalysis *analysis;
    const RlStudy *study; /* NULL when only errors are asked for. */
    const RlCapture *capture;
    RlBlasUse *uses;
    RlJob *job;
    RlTlasScope *scope;
    bool has_unproven;        /* Some BLAS in use is RL_UNPROVEN. */
    bool trusts_unproven;     /* Such BLASes count as static for now. */
    bool has_degenerate_rays; /* Set by the rule on invalid rays, to spare a second pass. */
    RlReporting reporting;
} RlInquiry;

bool rl_inquiry_init(RlInquiry *inquiry, RlAnalysis *analysis, const RlStudy *study, RlJob *job,
                     GError **error);
void rl_inquiry_clear(RlInquiry *inquiry);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlInquiry, rl_inquiry_clear)

static inline bool rl_inquiry_is_unchanging(const RlInquiry *inquiry, uint32_t blas) {
    return inquiry->uses[blas].stability >= (inquiry->trusts_unproven ? RL_UNPROVEN : RL_STATIC);
}

/* In use, and the same in every frame, so that it can be reshaped or shared once and for all. */
static inline bool rl_inquiry_is_static(const RlInquiry *inquiry, uint32_t blas) {
    return inquiry->uses[blas].traceable && inquiry->uses[blas].placed &&
           rl_inquiry_is_unchanging(inquiry, blas);
}

/* Whether the capture would show that the BLAS is gone. DirectX has no call that destroys one, and
 * the first recordings kept destroyed ones unmarked. */
bool rl_inquiry_sees_end(const RlInquiry *inquiry, uint32_t blas);

/* The share of all loops that are inside a BLAS. */
double rl_inquiry_share(const RlInquiry *inquiry, uint32_t blas);

/* Builds the edits and replays the sample. */
bool rl_inquiry_try(const RlInquiry *inquiry, const GPtrArray *edits, RlReplayed *replayed,
                    GError **error);
