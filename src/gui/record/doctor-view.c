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
    GtkWidget *text = rl_vbox_new(2, NULL, rl_label_new(title, NULL), detail, NULL);
    return rl_hbox_new(12, "property", mark, text, NULL);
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
    self->checks = rl_vbox_new(0, "card property-card", NULL);
    adw_bin_set_child(ADW_BIN(self), rl_vbox_new(6, NULL, heading, self->checks, NULL));
    g_signal_connect(self, "realize", G_CALLBACK(check), NULL);
}
