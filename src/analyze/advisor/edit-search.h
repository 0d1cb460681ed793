/* Finds, among several edits for each of many BLASes, those that a replay confirms. Each round
 * tries one edit of every BLAS at once, so the number of replays does not grow with the capture. */
#pragma once

#include "analyze/advisor/rule-context.h"

#define RL_MAX_PROPOSALS 3U

typedef struct {
    /* Whether the rule concerns a BLAS at all. It must be quick. */
    bool (*concerns)(const RlRuleContext *context, uint32_t blas);
    /* Adds up to RL_MAX_PROPOSALS edits of that BLAS. It runs on several threads. */
    bool (*propose)(const RlRuleContext *context, uint32_t blas, GPtrArray *edits, GError **error);
    /* A sentence such as "Split it into 4 parts." Free it with g_free. */
    char *(*describe)(const RlRuleContext *context, const RlEdit *edit);
} RlEditSearch;

/* Adds the winners to the finding, as objects and as edits. */
bool rl_edit_search_run(const RlEditSearch *search, RlRuleContext *context, RlFinding *finding,
                        GError **error);
