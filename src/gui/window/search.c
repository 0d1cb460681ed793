#include "gui/window/search.h"

#include "analyze/frame/search.h"
#include "gui/registry.h"
#include "gui/settings.h"
#include "gui/widgets/basics.h"
#include "gui/widgets/thumbnail.h"

enum { MOST_MATCHES = 10, PICTURE_SIZE = 32, TITLE_CHARACTERS = 34 };

struct _RlSearchPopover {
    GtkPopover parent;
    GtkEditable *entry;
    GtkListBox *results;
    GtkWidget *hint, *nothing;
    RlCaptureView *view;
    bool goes_when_found; /* Return was pressed before the matches were there. */
};

G_DEFINE_FINAL_TYPE(RlSearchPopover, rl_search_popover, GTK_TYPE_POPOVER)

static void *find(void *input, RlJob *job, GError **error) {
    const RlTaskInput *question = input;
    return rl_search(question->capture, question->analysis, question->text, MOST_MATCHES, job,
                     error);
}

static GtkWidget *make_picture(RlSearchPopover *self, const RlLocation *location) {
    RlAnalysis *analysis = rl_document_analysis(rl_capture_view_document(self->view));
    GtkWidget *image = gtk_image_new_from_icon_name(rl_registry_find(location->pane)->icon);
    gtk_widget_set_size_request(image, PICTURE_SIZE, PICTURE_SIZE);
    if (analysis && location->blas < rl_analysis_capture(analysis)->blas_count) {
        g_autoptr(GdkPaintable) thumbnail =
            rl_thumbnail_new(analysis, location->blas, PICTURE_SIZE, GTK_WIDGET(self));
        g_object_set(image, "paintable", thumbnail, "pixel-size", PICTURE_SIZE, NULL);
    }
    return image;
}

static GtkWidget *make_row(RlSearchPopover *self, const RlMatch *match) {
    GtkWidget *title = rl_line_new(match->title, NULL);
    gtk_label_set_max_width_chars(GTK_LABEL(title), TITLE_CHARACTERS);
    GtkWidget *detail = rl_line_new(match->detail, "dim-label");
    gtk_label_set_max_width_chars(GTK_LABEL(detail), 1);
    GtkWidget *box = rl_hbox_new(10, NULL, make_picture(self, &match->location), title,
                                 rl_expanding(detail), NULL);
    GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);
    rl_set_accessible_name(row, match->title);
    g_object_set_data_full(G_OBJECT(row), "location",
                           g_memdup2(&match->location, sizeof match->location), g_free);
    return row;
}

static void clear_results(RlSearchPopover *self) {
    for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->results, 0));)
        gtk_list_box_remove(self->results, GTK_WIDGET(row));
    gtk_widget_set_visible(self->nothing, FALSE);
}

static void go_to_row(RlSearchPopover *self, GtkListBoxRow *row) {
    RlLocation link = *(const RlLocation *)g_object_get_data(G_OBJECT(row), "location");
    gtk_popover_popdown(GTK_POPOVER(self));
    rl_navigate(GTK_WIDGET(self), link);
}

static const RlTaskClass find_task;

static void on_return(RlSearchPopover *self) {
    GtkListBoxRow *row = gtk_list_box_get_selected_row(self->results);
    self->goes_when_found = rl_task_running(self, &find_task);
    if (row && !self->goes_when_found)
        go_to_row(self, row);
}

static void on_found(void *owner, void *result) {
    RlSearchPopover *self = owner;
    g_autoptr(GArray) matches = result;
    clear_results(self);
    if (!rl_capture_view_document(self->view))
        return;
    for (guint i = 0; i < matches->len; i++)
        gtk_list_box_append(self->results, make_row(self, &g_array_index(matches, RlMatch, i)));
    gtk_list_box_select_row(self->results, gtk_list_box_get_row_at_index(self->results, 0));
    gtk_widget_set_visible(self->nothing, matches->len == 0);
    gtk_widget_set_visible(self->hint, matches->len == 0);
    if (self->goes_when_found)
        on_return(self);
}

static const RlTaskClass find_task = {
    NULL, find, on_found, NULL, rl_task_input_free, (GDestroyNotify)g_array_unref};

static void on_text_changed(RlSearchPopover *self) {
    RlDocument *document = rl_capture_view_document(self->view);
    const char *text = gtk_editable_get_text(self->entry);
    self->goes_when_found = false;
    if (!document || !*text) {
        rl_task_abandon(self, &find_task);
        clear_results(self);
        gtk_widget_set_visible(self->hint, TRUE);
        return;
    }
    RlTaskInput question = {rl_document_capture(document), rl_document_analysis(document),
                            .text = text};
    rl_task_start(self, &find_task, rl_task_input_copy(&question, sizeof question));
}

/* The arrows move through the matches while the focus stays in the entry. */
static gboolean on_key(RlSearchPopover *self, guint key) {
    if (key != GDK_KEY_Down && key != GDK_KEY_Up)
        return FALSE;
    GtkListBox *results = self->results;
    GtkListBoxRow *row = gtk_list_box_get_selected_row(results);
    int index = row ? gtk_list_box_row_get_index(row) + (key == GDK_KEY_Down ? 1 : -1) : 0;
    if ((row = gtk_list_box_get_row_at_index(results, index)))
        gtk_list_box_select_row(results, row);
    return TRUE;
}

static void on_closed(RlSearchPopover *self) {
    gtk_editable_set_text(self->entry, "");
}

static void rl_search_popover_class_init(RlSearchPopoverClass *class) {
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget, RL_RESOURCE_PREFIX "/search.ui");
    gtk_widget_class_bind_template_child(widget, RlSearchPopover, entry);
    gtk_widget_class_bind_template_child(widget, RlSearchPopover, results);
    gtk_widget_class_bind_template_child(widget, RlSearchPopover, hint);
    gtk_widget_class_bind_template_child(widget, RlSearchPopover, nothing);
    gtk_widget_class_bind_template_callback(widget, on_text_changed);
    gtk_widget_class_bind_template_callback(widget, on_return);
    gtk_widget_class_bind_template_callback(widget, on_closed);
    gtk_widget_class_bind_template_callback(widget, go_to_row);
    gtk_widget_class_bind_template_callback(widget, gtk_popover_popdown);
}

static void rl_search_popover_init(RlSearchPopover *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
    GtkEventController *keys = gtk_event_controller_key_new();
    gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
    rl_add_controller(self->entry, keys, "key-pressed", G_CALLBACK(on_key), self);
}

GtkWidget *rl_search_popover_new(RlCaptureView *view) {
    RlSearchPopover *self = g_object_new(RL_TYPE_SEARCH_POPOVER, NULL);
    self->view = view;
    return GTK_WIDGET(self);
}
