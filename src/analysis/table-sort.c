/* Turns each cell into an integer that sorts as the cell does, and sorts those by radix. */
#include "analysis/table-sort.h"

#include "analysis/radix.h"

#include <stdlib.h>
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

/* Letter case is ignored, and a run of digits compares as a number: "Rock 2" before "rock 10". */
static int compare_naturally(const char *a, const char *b) {
    while (*a && *b) {
        if (g_ascii_isdigit(*a) && g_ascii_isdigit(*b)) {
            a += strspn(a, "0");
            b += strspn(b, "0");
            size_t length = strspn(a, "0123456789"), other = strspn(b, "0123456789");
            int order = length != other ? (length < other ? -1 : 1) : strncmp(a, b, length);
            if (order)
                return order;
            a += length;
            b += length;
        } else if (g_ascii_tolower(*a) == g_ascii_tolower(*b)) {
            a++;
            b++;
        } else {
            break;
        }
    }
    return (guchar)g_ascii_tolower(*a) - (guchar)g_ascii_tolower(*b);
}

typedef struct {
    const char *text;
    uint32_t id;
} Word;

static int compare_words(const void *a, const void *b) {
    return compare_naturally(((const Word *)a)->text, ((const Word *)b)->text);
}

/* The distinct texts of a column, numbered as they are met. */
typedef struct {
    GHashTable *ids;
    GArray *words;
} Vocabulary;

static uint32_t word_id(Vocabulary *vocabulary, const char *text) {
    void *id;
    if (g_hash_table_lookup_extended(vocabulary->ids, text, NULL, &id))
        return GPOINTER_TO_UINT(id);
    char *copy = g_strdup(text);
    Word word = {copy, vocabulary->words->len};
    g_array_append_val(vocabulary->words, word);
    g_hash_table_insert(vocabulary->ids, copy, GUINT_TO_POINTER(word.id));
    return word.id;
}

static void replace_ids_by_ranks(Sorting *sorting, GArray *words) {
    g_array_sort(words, compare_words);
    uint64_t *ranks = sorting->spare_keys;
    for (guint i = 0; i < words->len; i++)
        ranks[g_array_index(words, Word, i).id] = i;
    for (uint32_t i = 0; i < sorting->count; i++)
        sorting->keys[i] = ranks[sorting->keys[i]];
}

/* Also moves the rows with an unknown cell behind the others. */
static bool make_keys(Sorting *sorting, unsigned component, GError **error) {
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(Word));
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
        if (sorting->type == RL_CELL_TEXT)
            key = word_id(&(Vocabulary){ids, words}, cell.text ? cell.text : "");
        else if (sorting->type == RL_CELL_FLOATS)
            key = key_of_real(component < cell.float_count ? cell.floats[component] : 0);
        else if (sorting->type >= RL_CELL_FLOAT)
            key = key_of_real(cell.real);
        sorting->keys[known] = key;
        sorting->rows[known++] = row;
    }
    memcpy(sorting->rows + known, sorting->spare_rows, unknown * sizeof(uint32_t));
    sorting->count = known;
    if (sorting->type == RL_CELL_TEXT)
        replace_ids_by_ranks(sorting, words);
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
