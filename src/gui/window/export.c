/* Writes the open capture for other programs. */
#include "export/capture/export.h"
#include "gui/widgets/basics.h"
#include "gui/widgets/file-dialog.h"
#include "gui/widgets/notices.h"
#include "gui/window/window-private.h"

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

static void on_written(void *window, void *result) {
    g_autoptr(GPtrArray) remarks = result;
    if (remarks->len == 0) {
        rl_toast(window, "Exported");
        return;
    }
    GtkBox *page = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 12));
    gtk_box_append(page, rl_label_new("The format could not hold everything", "heading"));
    for (guint i = 0; i < MIN(remarks->len, MOST_REMARKS); i++)
        gtk_box_append(page, rl_paragraph_new(remarks->pdata[i], NULL));
    if (remarks->len > MOST_REMARKS)
        gtk_box_append(page, rl_label_new("“raylens-cli export” lists the rest.", "dim-label"));
    gtk_window_present(
        rl_dialog_new(window, "Exported", 560, 340, rl_page_new(GTK_WIDGET(page), 560)));
}

static const RlTaskClass export_task = {
    "Exporting", write_capture, on_written, NULL, export_free, (GDestroyNotify)g_ptr_array_unref};

bool rl_window_can_export(RlWindow *self) {
    RlDocument *document = rl_capture_view_document(self->view);
    return document && rl_document_analysis(document);
}

static void on_path_chosen(GtkWidget *window, const char *path) {
    RlWindow *self = RL_WINDOW(window);
    if (!rl_window_can_export(self))
        return;
    Export *export = g_new(Export, 1);
    *export = (Export){rl_analysis_ref(rl_document_analysis(rl_capture_view_document(self->view))),
                       g_strdup(path), rl_capture_view_location(self->view)->tlas};
    rl_task_start(self, &export_task, export);
}

void rl_window_export(RlWindow *self, const char *extension) {
    if (rl_task_running(self, &export_task)) {
        rl_toast(GTK_WIDGET(self), "Another export is still at work");
        return;
    }
    g_autofree char *stem = rl_document_title(rl_capture_view_document(self->view));
    char *dot = strrchr(stem, '.');
    if (dot && dot != stem)
        *dot = '\0';
    g_autofree char *name = g_strconcat(stem, ".", extension, NULL);
    rl_choose_output(GTK_WIDGET(self), "Export", name, on_path_chosen);
}
