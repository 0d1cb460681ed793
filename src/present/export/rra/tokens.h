/* Rays as the tokens of ray history. */
#pragma once

#include "present/export/rra/parts.h"

typedef struct {
    RlBuffer bytes;
    uint64_t rays, hits, without_tlas, with_verdicts, without_hit, with_cut_calls;
} RlRraTokens;

/* Appends the rays of a block. With `replay` they get the counts of a replay, and else keep theirs.
 * A damaged block is an error. */
bool rl_rra_put_tokens(const RlRraExport *rra, const RlDispatch *dispatch, uint32_t block,
                       bool replay, RlRraTokens *tokens, GError **error);
