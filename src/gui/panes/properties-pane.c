#include "gui/panes/panes.h"
#include "gui/widgets/basics.h"
#include "gui/widgets/notices.h"
#include "gui/widgets/properties-view.h"

struct _RlPropertiesPane {
    RlPane parent;
    GtkWidget *view, *state;
};

G_DEFINE_FINAL_TYPE(RlPropertiesPane, rl_properties_pane, RL_TYPE_PANE)

static void *describe(void *input, RlJob *job, GError **error) {
    const RlPaneRequest *request = input;
    bool is_blas = request->location.pane == RL_PANE_BLAS_PROPERTIES;
    RlTarget target = {is_blas, is_blas ? request->location.blas : request->location.tlas};
    return rl_describe_structure(request->analysis, target, job, error);
}

static void on_described(void *owner, void *result) {
    RlPropertiesPane *self = owner;
    g_autoptr(RlProperties) properties = result;
    rl_properties_view_set(RL_PROPERTIES_VIEW(self->view), properties);
    gtk_widget_set_visible(self->state, FALSE);
}

static void on_failed(void *owner, const GError *error) {
    RlPropertiesPane *self = owner;
    rl_properties_view_set(RL_PROPERTIES_VIEW(self->view), NULL);
    rl_empty_state_set_error(self->state, error);
    gtk_widget_set_visible(self->state, TRUE);
}

static const RlTaskClass describe_task = {"Measuring the tree", describe,
                                          on_described,         on_failed,
                                          rl_pane_request_free, (GDestroyNotify)rl_properties_free};

static void show(RlPane *pane, const RlLocation *location) {
    rl_empty_state_set(RL_PROPERTIES_PANE(pane)->state, "", "Measuring the tree…");
    rl_task_start(pane, &describe_task, rl_pane_request_new(pane));
}

static void rl_properties_pane_class_init(RlPropertiesPaneClass *class) {
    RL_PANE_CLASS(class)->show = show;
}

static void rl_properties_pane_init(RlPropertiesPane *self) {
    self->view = rl_properties_view_new(RL_PROPERTIES_CARDS);
    self->state = rl_empty_state_new(NULL, "", NULL);
    GtkWidget *overlay =
        g_object_new(GTK_TYPE_OVERLAY, "child", rl_page_new(self->view, 820), NULL);
    gtk_overlay_add_overlay(GTK_OVERLAY(overlay), self->state);
    adw_bin_set_child(ADW_BIN(self), overlay);
}
