/* Reading and changing pNext chains, which are the program's and may be read-only. */
#pragma once

#include "capture/layer/util/array.h"

#include <vulkan/vulkan.h>

/* Temporary memory for the changed arguments of one call. Starts from zero. */
typedef RL_ARRAY(void *) RlScratch;

/* Takes `memory`, which may be NULL, and returns it; or frees it and returns NULL. */
void *rl_scratch_keep(RlScratch *scratch, void *memory);
void *rl_scratch_copy(RlScratch *scratch, const void *data, size_t count, size_t size);
void rl_scratch_free(RlScratch *scratch);

const void *rl_chain_find(const void *chain, VkStructureType type);

/* Returns a copy of the structure of this type that may be changed, and points `*chain` at a
 * chain that holds the copy. NULL if there is no such structure, or no memory. */
void *rl_chain_edit(RlScratch *scratch, const void **chain, VkStructureType type);
