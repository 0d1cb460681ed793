/* Writes a table for other programs, or for a terminal. */
#pragma once

#include "present/tables/table.h"

#include <stdio.h>

typedef enum {
    RL_TABLE_TEXT, /* Aligned columns. */
    RL_TABLE_CSV,
    RL_TABLE_TSV, /* For the clipboard. */
    RL_TABLE_JSON,
} RlTableFormat;

/* Writes `count` rows in the order of `rows`; NULL means all, in the table's own order. Text has
 * the sources of figures under their headings, and the other formats in columns at the end. */
bool rl_table_write(const RlTable *table, const uint32_t *rows, uint32_t count,
                    RlTableFormat format, FILE *stream, RlJob *job, GError **error);
bool rl_table_save(const RlTable *table, const uint32_t *rows, uint32_t count, RlTableFormat format,
                   const char *path, RlJob *job, GError **error);
/* Free the result with g_free. */
char *rl_table_to_string(const RlTable *table, const uint32_t *rows, uint32_t count,
                         RlTableFormat format, RlJob *job, GError **error);
