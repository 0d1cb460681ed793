#include "gui/panes/panes.h"
#include "gui/widgets/basics.h"
#include "gui/widgets/notices.h"
#include "gui/widgets/properties-view.h"
#include "gui/widgets/thumbnail.h"

enum { THUMBNAIL_SIZE = 180 };

struct _RlPropertiesPane {
    RlPane parent;
    GtkStack *stack;
    GtkWidget *page, *view, *picture, *state;
};

G_DEFINE_FINAL_TYPE(RlPropertiesPane, rl_properties_pane, RL_TYPE_PANE)

static void *describe(void *input, RlJob *job, GError **error) {
    const RlTaskInput *request = input;
    bool is_blas = request->location.pane == RL_PANE_BLAS_PROPERTIES;
    RlTarget target = {is_blas, is_blas ? request->location.blas : request->location.tlas};
    return rl_describe_structure(request->analysis, target, job, error);
}

static void on_described(void *owner, void *result) {
    RlPropertiesPane *self = owner;
    rl_properties_view_take(self->view, result);
    gtk_stack_set_visible_child(self->stack, self->page);
    if (rl_pane_id(owner) != RL_PANE_BLAS_PROPERTIES)
        return;
    g_autoptr(GdkPaintable) thumbnail = rl_thumbnail_new(
        rl_pane_analysis(owner), rl_pane_location(owner)->blas, THUMBNAIL_SIZE, owner);
    g_object_set(self->picture, "paintable", thumbnail, "visible", TRUE, NULL);
}

static void on_failed(void *owner, const GError *error) {
    RlPropertiesPane *self = owner;
    rl_empty_state_set_error(self->state, error);
    gtk_stack_set_visible_child(self->stack, self->state);
}

static const RlTaskClass describe_task = {"Measuring the tree", describe,
                                          on_described,         on_failed,
                                          rl_task_input_free,   (GDestroyNotify)rl_properties_free};

static void show(RlPane *pane, const RlLocation *location) {
    rl_empty_state_set(RL_PROPERTIES_PANE(pane)->state, "", "Measuring the tree…");
    rl_task_start(pane, &describe_task, rl_pane_task_input(pane));
}

static void rl_properties_pane_class_init(RlPropertiesPaneClass *class) {
    RL_PANE_CLASS(class)->show = show;
}

static void rl_properties_pane_init(RlPropertiesPane *self) {
    self->view = rl_properties_view_new(RL_PROPERTIES_CARDS);
    self->state = rl_empty_state_new(NULL);
    self->picture =
        g_object_new(GTK_TYPE_IMAGE, "pixel-size", THUMBNAIL_SIZE, "visible", FALSE, NULL);
    gtk_widget_add_css_class(self->picture, "card");
    rl_set_accessible_name(self->picture, "Picture of the BLAS");
    self->page = rl_page_new(rl_vbox_new(20, NULL, self->picture, self->view, NULL), 820);
    self->stack = g_object_new(GTK_TYPE_STACK, "hhomogeneous", FALSE, "vhomogeneous", FALSE, NULL);
    gtk_stack_add_child(self->stack, self->state);
    gtk_stack_add_child(self->stack, self->page);
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->stack));
}
