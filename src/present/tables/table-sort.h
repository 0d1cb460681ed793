/* The sort behind rl_table_query. */
#pragma once

#include "present/tables/table.h"

/* Reorders `rows`, stably, with unknown cells last. */
bool rl_table_sort(const RlTable *table, unsigned column, bool descending, uint32_t *rows,
                   uint32_t count, RlJob *job, GError **error);
