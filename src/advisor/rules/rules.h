/* The rules. Each is one function here, one row in rules.c, and one section in docs/advice.md. */
#pragma once

#include "advisor/inquiry.h"

/* Adds what it objects to, and the edits that would fix it. With no object there is no finding. */
typedef bool RlRuleFunc(RlInquiry *inquiry, RlFinding *finding, GError **error);

typedef enum {
    RL_RULE_ERROR,
    RL_RULE_WORK, /* Reported only if a replay confirms its fix. */
    RL_RULE_OTHER,
} RlRuleKind;

typedef struct {
    const char *name, *title;
    RlRuleKind kind;
    RlRuleFunc *check;
    const char *problem; /* The message, up to the names of the objects. */
    const char *fix;
    const char *shader_impact; /* For a rule that has edits. */
} RlRule;

/* Ends with a row that has no name. */
const RlRule *rl_rules(void);

/* The fix in the words of the capture's API. Free it with g_free. */
char *rl_rule_fix(const RlRule *rule, const RlCapture *capture);

RlRuleFunc rl_check_misaligned, rl_check_empty_space, rl_check_worn_by_updates; /* shape.c */
RlRuleFunc rl_check_co_located, rl_check_overlap;                               /* merging.c */
RlRuleFunc rl_check_needless_any_hit, rl_check_alpha_tested;                    /* opacity.c */
RlRuleFunc rl_check_shadow_rays, rl_check_invalid_rays;                         /* rays.c */
RlRuleFunc rl_check_duplicates, rl_check_unused, rl_check_compaction;           /* memory.c */
RlRuleFunc rl_check_degenerate, rl_check_build_flags;
RlRuleFunc rl_check_missing, rl_check_transforms, rl_check_indices,
    rl_check_outliers; /* inputs.c */
RlRuleFunc rl_check_null_instances, rl_check_zero_scale, rl_check_empty_blases;
RlRuleFunc rl_check_updates, rl_check_stale_tlases; /* history.c */
