/* Decodes what is in a structure: its tree, and its geometry or instances. */
#pragma once

#include "core/model/capture.h"
#include "load/formats/rra/header.h"

/* What the structures of one file share while they are decoded, on any number of threads. */
typedef struct {
    /* Memory left for primitives and instances that are counted but not stored. They cost the file
     * nothing, so without a bound a small one could ask for any amount. */
    atomic_int_fast64_t placeholder_bytes;
    /* For TLASes, which are decoded after every BLAS. */
    const RlCapture *capture;
    const RlNumberMap *blas_addresses;
} RlRraContext;

bool rl_rra_reserve_placeholders(RlRraContext *context, uint64_t count, size_t size,
                                 const char *what, GError **error);

/* After a failure, the BLAS or TLAS is only good for releasing. */
bool rl_rra_blas_decode(const RlRraStructure *structure, RlRraContext *context, RlBlas *blas,
                        GError **error);
bool rl_rra_tlas_decode(const RlRraStructure *structure, RlRraContext *context, RlTlas *tlas,
                        GError **error);
