#include "gui/record/doctor-view.h"

#include "gui/task.h"
#include "gui/widgets/basics.h"
#include "load/record/doctor.h"

struct _RlDoctorView {
    AdwBin parent;
    GtkWidget *verdict, *checks;
};

G_DEFINE_FINAL_TYPE(RlDoctorView, rl_doctor_view, ADW_TYPE_BIN)

static GtkWidget *make_line(const RlDoctorCheck *check) {
    static const struct {
        const char *icon, *style, *word;
    } marks[] = {
        [RL_CHECK_OK] = {"object-select-symbolic", "success", "Found"},
        [RL_CHECK_NOTE] = {"dialog-information-symbolic", "warning", "Note"},
        [RL_CHECK_MISSING] = {"dialog-error-symbolic", "error", "Missing"},
    };
    GtkWidget *mark = gtk_image_new_from_icon_name(marks[check->status].icon);
    gtk_widget_add_css_class(mark, marks[check->status].style);
    gtk_widget_set_tooltip_text(mark, marks[check->status].word);
    rl_set_accessible_name(mark, marks[check->status].word);

    g_autofree char *title = g_strdup(check->name);
    title[0] = g_ascii_toupper(title[0]);
    GtkWidget *detail = rl_paragraph_new(check->detail, "caption dim-label");
    gtk_label_set_selectable(GTK_LABEL(detail), TRUE);
    gtk_widget_set_can_focus(detail, FALSE);
    GtkWidget *text = gtk_box_new(GTK_ORIENTATION_VERTICAL, 2);
    gtk_box_append(GTK_BOX(text), rl_label_new(title, NULL));
    gtk_box_append(GTK_BOX(text), detail);

    GtkWidget *line = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12);
    gtk_widget_add_css_class(line, "property");
    gtk_box_append(GTK_BOX(line), mark);
    gtk_box_append(GTK_BOX(line), text);
    return line;
}

static void *examine(void *unused, RlJob *job, GError **error) {
    return rl_doctor_examine(job, error);
}

static void on_examined(void *owner, void *result) {
    RlDoctorView *self = owner;
    g_autoptr(RlDiagnosis) diagnosis = result;
    gtk_label_set_text(GTK_LABEL(self->verdict), diagnosis->ready ? "This Machine Can Capture"
                                                                  : "This Machine Cannot Capture");
    for (unsigned i = 0; i < diagnosis->check_count; i++)
        gtk_box_append(GTK_BOX(self->checks), make_line(&diagnosis->checks[i]));
    gtk_widget_set_visible(self->checks, TRUE);
}

static const RlTaskClass examine_task = {
    .run = examine, .done = on_examined, .free_result = (GDestroyNotify)rl_diagnosis_free};

static void check(RlDoctorView *self) {
    gtk_label_set_text(GTK_LABEL(self->verdict), "Checking This Machine…");
    gtk_widget_set_visible(self->checks, FALSE);
    rl_box_remove_all(GTK_BOX(self->checks));
    rl_task_start(self, &examine_task, NULL);
}

static void rl_doctor_view_class_init(RlDoctorViewClass *class) {
}

static void rl_doctor_view_init(RlDoctorView *self) {
    self->verdict = rl_label_new(NULL, "heading");
    GtkWidget *again = rl_icon_button_new("view-refresh-symbolic", "Check Again");
    g_signal_connect_swapped(again, "clicked", G_CALLBACK(check), self);
    GtkWidget *heading = gtk_center_box_new();
    gtk_center_box_set_start_widget(GTK_CENTER_BOX(heading), self->verdict);
    gtk_center_box_set_end_widget(GTK_CENTER_BOX(heading), again);
    self->checks = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    rl_add_classes(self->checks, "card property-card");
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
    gtk_box_append(GTK_BOX(box), heading);
    gtk_box_append(GTK_BOX(box), self->checks);
    adw_bin_set_child(ADW_BIN(self), box);
    g_signal_connect(self, "realize", G_CALLBACK(check), NULL);
}
