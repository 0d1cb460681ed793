/* When each address was last in a TLAS, over the whole run. A TLAS is read once it has ended, by
 * the layer's own thread, so that the program's threads pay nothing for its instances. */
#pragma once

#include "capture/layer/objects/structures.h"

/* The TLASes that have had an address; all 0 if none has. */
typedef struct {
    uint64_t built; /* The sequence of the newest. */
    uint64_t frame; /* The last in which one existed. */
} RlAddressUse;

/* Under the layer's lock, for a build that has just ended. */
void rl_blas_use_offer(const RlBuild *build);

/* The rest is for the one thread that may save a capture, without the layer's lock. */

/* Reads the ended TLASes that have come from the GPU. */
void rl_blas_use_catch_up(void);
/* The same, before a capture that ends at this sequence; what has not come counts as unseen. */
void rl_blas_use_settle(uint64_t last_sequence);
/* Reads a TLAS that exists in this frame. False if its instances cannot be read. */
bool rl_blas_use_read(const RlBuild *tlas, uint64_t frame);
void rl_blas_use_add_unseen(const RlBuild *tlas, uint64_t frame);

RlAddressUse rl_blas_use_of(const RlStructureObject *structure);
/* Of the TLASes with unknown instances, which may have had any address. */
RlAddressUse rl_blas_use_unseen(void);

/* How many addresses are remembered. */
size_t rl_blas_use_count(void);
/* Whether a TLAS with its address has been read since the last call of the next function. */
bool rl_blas_use_is_recent(const RlStructureObject *structure);
/* Forgets every address but those of these builds. */
void rl_blas_use_keep_only(const RlBuilds *live, const RlBuilds *dead);
