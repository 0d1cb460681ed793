/* Sorts a stream of records into blocks, keeping their order within each. The file has the tokens
 * of all launches interleaved, and the model reads a block of launches at a time. Records stay in
 * memory up to a limit for the whole capture; the rest is compressed into a temporary file. */
#pragma once

#include "base/job.h"

/* The memory and the temporary file that the dispatches of one capture share. */
typedef struct RlRraSpill RlRraSpill;

RlRraSpill *rl_rra_spill_new(size_t memory_bytes);
void rl_rra_spill_free(RlRraSpill *spill);

typedef struct RlRraRegroup RlRraRegroup;

/* `batch_bytes` are gathered before any are put away. `job` is used until the regroup is finished,
 * and `spill` until it is freed. */
RlRraRegroup *rl_rra_regroup_new(RlRraSpill *spill, uint32_t blocks, size_t batch_bytes,
                                 RlJob *job);
void rl_rra_regroup_free(RlRraRegroup *regroup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlRraRegroup, rl_rra_regroup_free)

/* Fails with RL_ERROR_LIMIT when a block grows too large, which leaves the regroup usable. */
bool rl_rra_regroup_add(RlRraRegroup *regroup, uint32_t block, const void *record, size_t size,
                        GError **error);
bool rl_rra_regroup_finish(RlRraRegroup *regroup, GError **error);

/* The first block from `block` on that has records, once finished; UINT32_MAX if there is none. */
uint32_t rl_rra_regroup_next_block(const RlRraRegroup *regroup, uint32_t block);
/* The records of a block of a finished regroup. Thread-safe. Free them with g_free. */
uint8_t *rl_rra_regroup_read(const RlRraRegroup *regroup, uint32_t block, size_t *size,
                             GError **error);
