/* Chooses the rows that show some text, and hands them to the sort. */
#include "base/text.h"
#include "present/tables/table-sort.h"

#include <string.h>

enum { ROWS_PER_TASK = 8192 };

typedef struct {
    const RlTable *table;
    char **words;
    uint32_t *rows; /* RL_NONE for a row that does not match. */
    RlJob *job;
} Filtering;

/* Formatting numbers is the slow part, so skip the columns that could never show this word. */
static bool could_show(RlCellType type, const char *word) {
    static const char *const alphabets[] = {
        [RL_CELL_INDEX] = "0123456789",          [RL_CELL_COUNT] = "0123456789,",
        [RL_CELL_BYTES] = "0123456789.,kmgtib",  [RL_CELL_ADDRESS] = "0123456789abcdefx",
        [RL_CELL_MASK] = "0123456789abcdefx",    [RL_CELL_BOOL] = "yesno",
        [RL_CELL_FLOAT] = "0123456789.+-einaf",  [RL_CELL_RATIO] = "0123456789.-",
        [RL_CELL_SHARE] = "0123456789.-%",       [RL_CELL_FLOATS] = "0123456789.+-einaf,;",
        [RL_CELL_NANOSECONDS] = "0123456789.ms",
    };
    return type == RL_CELL_TEXT || type == RL_CELL_FLAGS ||
           word[strspn(word, alphabets[type])] == '\0';
}

static bool contains(const char *text, const char *word) {
    if (g_str_is_ascii(text)) {
        size_t length = strlen(word);
        for (; *text; text++)
            if (g_ascii_tolower(*text) == *word && g_ascii_strncasecmp(text, word, length) == 0)
                return true;
        return false;
    }
    g_autofree char *folded = rl_text_fold(text);
    return strstr(folded, word) != NULL;
}

static bool row_shows(const RlTable *table, uint32_t row, const char *word) {
    unsigned count;
    const RlColumn *columns = rl_table_columns(table, &count);
    for (unsigned column = 0; column < count; column++) {
        RlCellType type = columns[column].type;
        if (!could_show(type, word))
            continue;
        RlCell cell;
        rl_table_cell(table, row, column, &cell);
        if (!cell.known)
            continue;
        /* 1234 finds a count that is shown as 1,234. */
        if (type == RL_CELL_COUNT && !strchr(word, ','))
            type = RL_CELL_INDEX;
        if (contains(rl_cell_display(&cell, type), word))
            return true;
    }
    return false;
}

static bool filter_rows(size_t task, unsigned worker, void *data, GError **error) {
    const Filtering *filtering = data;
    uint32_t first = (uint32_t)task * ROWS_PER_TASK;
    uint32_t count = MIN(rl_table_rows(filtering->table) - first, ROWS_PER_TASK);
    for (uint32_t row = first; row < first + count; row++) {
        char **word = filtering->words;
        while (*word && (!**word || row_shows(filtering->table, row, *word)))
            word++;
        filtering->rows[row] = *word ? RL_NONE : row;
    }
    rl_job_advance(filtering->job, count);
    return true;
}

uint32_t *rl_table_query(const RlTable *table, const RlTableQuery *query, uint32_t *count,
                         RlJob *job, GError **error) {
    uint32_t total = rl_table_rows(table);
    g_autofree uint32_t *rows = rl_try_new(uint32_t, total, "a table's rows", error);
    g_autofree char *valid = g_utf8_make_valid(query->filter ? query->filter : "", -1);
    g_autofree char *folded = rl_text_fold(valid);
    g_auto(GStrv) words = g_strsplit_set(folded, " \t", -1);
    Filtering filtering = {table, words, rows, job};
    rl_job_begin(job, "Filtering", total);
    size_t tasks = ((size_t)total + ROWS_PER_TASK - 1) / ROWS_PER_TASK;
    if (!rows || !rl_parallel_for(job, tasks, filter_rows, &filtering, error))
        return NULL;
    *count = 0;
    for (uint32_t row = 0; row < total; row++)
        if (rows[row] != RL_NONE)
            rows[(*count)++] = row;
    if (query->sort_column != RL_NONE &&
        !rl_table_sort(table, query->sort_column, query->descending, rows, *count, job, error))
        return NULL;
    return g_steal_pointer(&rows);
}
