/* A stable sort of rows by 64-bit keys, in linear time. */
#pragma once

#include "base/job.h"

/* Each array has room for `count`. Keys and rows are reordered together. */
typedef struct {
    uint32_t count;
    uint32_t *rows, *spare_rows;
    uint64_t *keys, *spare_keys;
} RlKeyedRows;

bool rl_radix_sort(const RlKeyedRows *list, bool descending, RlJob *job, GError **error);
