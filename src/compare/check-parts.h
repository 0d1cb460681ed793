/* What the parts of a check share. */
#pragma once

#include "compare/check.h"

/* A result that has passed, with no figures and no message yet. `subject` may be NULL. */
RlCheckResult *rl_check_add(RlCheck *check, const char *kind, const char *metric,
                            const char *subject, uint32_t dispatch);
void rl_check_conclude(RlCheckResult *result, RlOutcome outcome, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* Takes the strings. */
void rl_check_add_suspect(RlCheckResult *result, RlSuspect suspect);
/* `what` is "loops" or "any-hit calls". */
void rl_check_blame_rises(const RlCheck *check, RlCheckResult *result, const RlRises *rises,
                          const char *what);
/* The structures that grew most since the baseline. */
void rl_check_blame_growth(const RlCheck *check, RlCheckResult *result);

/* The few items that have most of something, the greatest first. Start with zeroes. */
typedef struct {
    uint32_t items[RL_MAX_SUSPECTS];
    double amounts[RL_MAX_SUSPECTS];
} RlGreatest;

void rl_greatest_add(RlGreatest *greatest, uint32_t item, double amount);
/* Its items are BLASes of the capture. */
void rl_check_blame_greatest(const RlCheck *check, RlCheckResult *result,
                             const RlGreatest *greatest, RlUnit unit, const char *what);

void rl_check_baseline(RlCheck *check, double max_regression);
bool rl_check_budget(RlCheck *check, const RlBudget *budget, RlJob *job, GError **error);
