/* Takes the rows of a table view to the clipboard or to a file. */
#include "base/text.h"
#include "gui/task.h"
#include "gui/widgets/file-dialog.h"
#include "gui/widgets/notices.h"
#include "gui/widgets/table-private.h"
#include "present/report/table-writer.h"

/* The clipboard is handed over on the main thread, and a spreadsheet takes little more. */
#define MOST_COPIED_ROWS 100000U

typedef struct {
    RlRowOrder *order;
    uint32_t *rows, count; /* No rows means all of `order`. */
    char *path;
} Extract;

static void extract_free(void *data) {
    Extract *extract = data;
    rl_row_order_unref(extract->order);
    g_free(extract->rows);
    g_free(extract->path);
    g_free(extract);
}

static Extract *extract_new(RlTableView *self, uint32_t *rows, uint32_t count, const char *path) {
    Extract *extract = g_new(Extract, 1);
    *extract = (Extract){rl_row_order_ref(self->order), rows, count, g_strdup(path)};
    return extract;
}

static void *write_text(void *input, RlJob *job, GError **error) {
    const Extract *extract = input;
    return rl_table_to_string(extract->order->table, extract->rows, extract->count, RL_TABLE_TSV,
                              job, error);
}

static void on_text_written(void *owner, void *text) {
    rl_copy_text(owner, text);
    g_free(text);
}

static const RlTaskClass copy_task = {"Copying rows", write_text,   on_text_written,
                                      NULL,           extract_free, g_free};

void rl_table_view_copy(GtkWidget *view, const char *action, GVariant *parameter) {
    RlTableView *self = RL_TABLE_VIEW(view);
    const GtkBitset *selection = rl_position_list_selection(self->positions);
    uint32_t count = (uint32_t)gtk_bitset_get_size(selection);
    if (count == 0) {
        rl_toast(view, "Select the rows to copy");
        return;
    }
    if (count > MOST_COPIED_ROWS) {
        rl_toast(view, "To take more than %s rows, export them as CSV",
                 rl_text_count(MOST_COPIED_ROWS).text);
        return;
    }
    uint32_t *rows = g_new(uint32_t, count), *next = rows;
    GtkBitsetIter selected;
    guint position;
    for (gboolean more = gtk_bitset_iter_init_first(&selected, selection, &position); more;
         more = gtk_bitset_iter_next(&selected, &position))
        *next++ = rl_table_view_row_at(self, position);
    rl_task_start(self, &copy_task, extract_new(self, rows, count, NULL));
}

static void *write_file(void *input, RlJob *job, GError **error) {
    const Extract *extract = input;
    if (!rl_table_save(extract->order->table, extract->order->rows, extract->count, RL_TABLE_CSV,
                       extract->path, job, error))
        return NULL;
    return rl_text_counted(extract->count, "row", "rows");
}

static void on_file_written(void *owner, void *rows) {
    rl_toast(owner, "Exported %s", (char *)rows);
    g_free(rows);
}

static const RlTaskClass export_task = {"Exporting rows", write_file, on_file_written, NULL,
                                        extract_free,     g_free};

static void on_path_chosen(GtkWidget *view, const char *path) {
    RlTableView *self = RL_TABLE_VIEW(view);
    if (self->order)
        rl_task_start_saving(view, &export_task, extract_new(self, NULL, self->order->count, path));
}

void rl_table_view_export(GtkWidget *view, const char *action, GVariant *parameter) {
    g_autofree char *name = g_strconcat(RL_TABLE_VIEW(view)->title, ".csv", NULL);
    rl_choose_output(view, "Export as CSV", name, on_path_chosen);
}
