/* Turns each cell into an integer that sorts as the cell does, and sorts those by radix. */
#include "present/tables/table-sort.h"

#include "base/radix.h"
#include "present/tables/text-ranks.h"

#include <string.h>

enum { ROWS_PER_CHECK = 65536 };

typedef struct {
    const RlTable *table;
    unsigned column;
    RlCellType type;
    bool descending;
    RlJob *job;
    uint32_t count; /* Of the rows with a known cell, which come first. */
    uint32_t *rows, *spare_rows;
    uint64_t *keys, *spare_keys;
} Sorting;

static uint64_t key_of_real(double value) {
    uint64_t bits;
    value += 0.0; /* -0 sorts with +0. */
    memcpy(&bits, &value, sizeof bits);
    return bits >> 63 ? ~bits : bits | UINT64_C(1) << 63;
}

static void replace_numbers_by_ranks(Sorting *sorting, RlTextRanks *texts) {
    uint64_t *ranks = sorting->spare_keys;
    rl_text_ranks_rank(texts, ranks);
    for (uint32_t i = 0; i < sorting->count; i++)
        sorting->keys[i] = ranks[sorting->keys[i]];
}

/* Also moves the rows with an unknown cell behind the others. */
static bool make_keys(Sorting *sorting, unsigned component, GError **error) {
    bool is_text = sorting->type == RL_CELL_TEXT;
    g_autoptr(RlTextRanks) texts = is_text ? rl_text_ranks_new() : NULL;
    uint32_t known = 0, unknown = 0;
    for (uint32_t i = 0; i < sorting->count; i++) {
        if (i % ROWS_PER_CHECK == ROWS_PER_CHECK - 1) {
            rl_job_advance(sorting->job, ROWS_PER_CHECK);
            if (!rl_job_check(sorting->job, error))
                return false;
        }
        RlCell cell;
        uint32_t row = sorting->rows[i];
        rl_table_cell(sorting->table, row, sorting->column, &cell);
        if (!cell.known) {
            sorting->spare_rows[unknown++] = row;
            continue;
        }
        uint64_t key = cell.integer;
        if (is_text && !rl_text_ranks_add(texts, cell.text ? cell.text : "", &key, error))
            return false;
        if (sorting->type == RL_CELL_FLOATS)
            key = key_of_real(component < cell.float_count ? cell.floats[component] : 0);
        else if (sorting->type >= RL_CELL_FLOAT)
            key = key_of_real(cell.real);
        sorting->keys[known] = key;
        sorting->rows[known++] = row;
    }
    memcpy(sorting->rows + known, sorting->spare_rows, unknown * sizeof(uint32_t));
    sorting->count = known;
    if (is_text)
        replace_numbers_by_ranks(sorting, texts);
    return true;
}

static bool sort_by_keys(Sorting *sorting, GError **error) {
    RlKeyedRows list = {sorting->count, sorting->rows, sorting->spare_rows, sorting->keys,
                        sorting->spare_keys};
    return rl_radix_sort(&list, sorting->descending, sorting->job, error);
}

bool rl_table_sort(const RlTable *table, unsigned column, bool descending, uint32_t *rows,
                   uint32_t count, RlJob *job, GError **error) {
    unsigned columns;
    RlCellType type = rl_table_columns(table, &columns)[column].type;
    g_autofree uint64_t *keys = rl_try_new(uint64_t, (size_t)count * 2, "sorting", error);
    g_autofree uint32_t *spare = keys ? rl_try_new(uint32_t, count, "sorting", error) : NULL;
    if (!spare)
        return false;
    Sorting sorting = {table, column, type,  descending, job,
                       count, rows,   spare, keys,       keys + count};

    /* A list of numbers sorts by its last one first, so that its first one decides. */
    unsigned components = 1;
    for (uint32_t i = 0; type == RL_CELL_FLOATS && components == 1 && i < count; i++) {
        RlCell cell;
        rl_table_cell(table, rows[i], column, &cell);
        components = MAX(cell.float_count, 1);
    }
    rl_job_begin(job, "Sorting", (uint64_t)count * (components + 1));
    while (components-- > 0)
        if (!make_keys(&sorting, components, error) || !sort_by_keys(&sorting, error))
            return false;
    return true;
}
