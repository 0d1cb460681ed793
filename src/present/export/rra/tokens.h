/* Rays as the tokens of ray history. */
#pragma once

#include "present/export/rra/parts.h"

typedef struct {
    RlBuffer bytes;
    uint64_t rays, hits, without_tlas, with_verdicts, without_hit, with_cut_calls;
} RlRraTokens;

/* Appends a block's rays. With `replay` they get the counts of a replay, and else keep theirs. */
void rl_rra_put_tokens(const RlRraExport *rra, const RlDispatch *dispatch, const RlRayBlock *block,
                       bool replay, RlRraTokens *tokens);
