/* Groups of instances that a rule would merge, each held as an RL_EDIT_MERGE. */
#pragma once

#include "analyze/advisor/rule-context.h"

/* Lists each group once, however many versions of its TLAS hold it. `relation` follows the number
 * of members: "meshes have one transform and overlap". */
void rl_groups_list(const RlRuleContext *context, RlFinding *finding, const GPtrArray *groups,
                    const char *relation);

/* For each TLAS in scope, one with as many slots from another frame or build, or RL_NONE.
 * Free the result with g_free. */
uint32_t *rl_find_twin_tlases(const RlRuleContext *context, GError **error);

/* Adds the same merges for the TLASes that no ray traced, such as last frame's, which would else
 * keep the members' BLASes alive. `edits` is ordered by TLAS. */
void rl_groups_repeat(const RlRuleContext *context, GPtrArray *edits);
