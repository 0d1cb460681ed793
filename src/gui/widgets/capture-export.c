#include "gui/widgets/capture-export.h"

#include "gui/task.h"
#include "gui/widgets/basics.h"
#include "gui/widgets/file-dialog.h"
#include "gui/widgets/notices.h"
#include "present/export/export.h"

enum { MOST_REMARKS = 20 };

typedef struct {
    RlAnalysis *analysis;
    char *path;
    uint32_t tlas;
} Export;

static void export_free(void *data) {
    Export *export = data;
    rl_analysis_unref(export->analysis);
    g_free(export->path);
    g_free(export);
}

static void *write_capture(void *input, RlJob *job, GError **error) {
    const Export *export = input;
    return rl_export_capture(export->analysis, export->path, export->tlas, job, error);
}

static void on_written(void *owner, void *result) {
    g_autoptr(GPtrArray) remarks = result;
    if (remarks->len == 0) {
        rl_toast(owner, "Exported");
        return;
    }
    GtkBox *page = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 12));
    gtk_box_append(page, rl_label_new("The format could not hold everything", "heading"));
    for (guint i = 0; i < MIN(remarks->len, MOST_REMARKS); i++)
        gtk_box_append(page, rl_paragraph_new(remarks->pdata[i], NULL));
    if (remarks->len > MOST_REMARKS)
        gtk_box_append(page, rl_label_new("“raylens-cli export” lists the rest.", "dim-label"));
    gtk_window_present(rl_dialog_new(GTK_WINDOW(gtk_widget_get_root(owner)), "Exported", 560, 340,
                                     rl_page_new(GTK_WIDGET(page), 560)));
}

static const RlTaskClass export_task = {
    "Exporting", write_capture, on_written, NULL, export_free, (GDestroyNotify)g_ptr_array_unref};

static void on_path_chosen(GtkWidget *owner, const char *path, void *data) {
    const Export *asked = data;
    Export *export = g_new(Export, 1);
    *export = (Export){rl_analysis_ref(asked->analysis), g_strdup(path), asked->tlas};
    rl_task_start_saving(owner, &export_task, export);
}

void rl_export_ask(GtkWidget *owner, RlAnalysis *analysis, uint32_t tlas,
                   const char *suggested_name) {
    Export *export = g_new(Export, 1);
    *export = (Export){rl_analysis_ref(analysis), NULL, tlas};
    rl_choose_output_with(owner, "Export", suggested_name, on_path_chosen, export, export_free);
}
