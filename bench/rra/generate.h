/* A large synthetic .rra, stored without compression as RADV stores its own. */
#pragma once

#include "base/error.h"
#include "capture/writer/rdf-writer.h"

typedef struct {
    uint32_t blases;
    uint64_t structure_bytes, history_bytes; /* About. */
} RlRraRecipe;

bool rl_bench_generate_rra(const char *path, RlRraRecipe recipe, GError **error);

/* Dispatches of rays down onto a square field from (0, 0) to (side, side), until `bytes` are
 * written. */
void rl_bench_write_history(RlRdfWriter *writer, uint64_t tlas_address, uint32_t side,
                            uint64_t bytes);
