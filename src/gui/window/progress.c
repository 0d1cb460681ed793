#include "gui/window/progress.h"

#include "gui/task.h"
#include "gui/widgets/basics.h"

enum { POLL_MILLISECONDS = 100, LABEL_CHARACTERS = 24 };

struct _RlProgressView {
    AdwBin parent;
    GtkWidget *label, *bar;
    guint poll;
};

G_DEFINE_FINAL_TYPE(RlProgressView, rl_progress_view, ADW_TYPE_BIN)

static gboolean poll_tasks(void *data) {
    RlProgressView *self = data;
    const char *title;
    RlProgress progress;
    bool shown = rl_tasks_progress(&title, &progress);
    gtk_widget_set_visible(GTK_WIDGET(self), shown);
    if (shown) {
        gtk_label_set_text(GTK_LABEL(self->label), title);
        gtk_widget_set_tooltip_text(self->label, progress.stage);
        /* A pulsing bar draws every frame, which without a GPU takes a core from the work. */
        gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(self->bar),
                                      progress.stage ? MAX(progress.fraction, 0) : 0);
    }
    if (rl_tasks_busy())
        return G_SOURCE_CONTINUE;
    self->poll = 0;
    return G_SOURCE_REMOVE;
}

static void on_task_started(void *data) {
    RlProgressView *self = data;
    if (!self->poll)
        self->poll = g_timeout_add(POLL_MILLISECONDS, poll_tasks, self);
}

static void rl_progress_view_dispose(GObject *object) {
    g_clear_handle_id(&RL_PROGRESS_VIEW(object)->poll, g_source_remove);
    G_OBJECT_CLASS(rl_progress_view_parent_class)->dispose(object);
}

static void rl_progress_view_class_init(RlProgressViewClass *class) {
    G_OBJECT_CLASS(class)->dispose = rl_progress_view_dispose;
}

static void rl_progress_view_init(RlProgressView *self) {
    self->label = rl_line_new(NULL, "caption");
    gtk_label_set_width_chars(GTK_LABEL(self->label), LABEL_CHARACTERS);
    gtk_label_set_max_width_chars(GTK_LABEL(self->label), LABEL_CHARACTERS);
    self->bar = gtk_progress_bar_new();
    rl_set_accessible_name(self->bar, "Progress");
    GtkWidget *column = rl_vbox_new(3, NULL, self->label, self->bar, NULL);
    gtk_widget_set_valign(column, GTK_ALIGN_CENTER);

    GtkWidget *cancel = rl_icon_button_new("process-stop-symbolic", "Cancel");
    gtk_actionable_set_action_name(GTK_ACTIONABLE(cancel), "win.cancel");
    adw_bin_set_child(ADW_BIN(self), rl_hbox_new(6, NULL, column, cancel, NULL));
    gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
    rl_tasks_watch(self, on_task_started);
}
