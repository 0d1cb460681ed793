#include "gui/panes/panes.h"
#include "gui/widgets/basics.h"
#include "gui/widgets/properties-view.h"

struct _RlSystemPane {
    RlPane parent;
    GtkWidget *view;
};

G_DEFINE_FINAL_TYPE(RlSystemPane, rl_system_pane, RL_TYPE_PANE)

static void update(RlSystemPane *self) {
    rl_properties_view_take(self->view, rl_describe_system(rl_pane_capture(RL_PANE(self))));
}

static void build(RlPane *pane) {
    g_signal_connect_object(rl_pane_document(pane), "changed", G_CALLBACK(update), pane,
                            G_CONNECT_SWAPPED);
    update(RL_SYSTEM_PANE(pane));
}

static void rl_system_pane_class_init(RlSystemPaneClass *class) {
    RL_PANE_CLASS(class)->build = build;
}

static void rl_system_pane_init(RlSystemPane *self) {
    self->view = rl_properties_view_new(RL_PROPERTIES_CARDS);
    adw_bin_set_child(ADW_BIN(self), rl_page_new(self->view, 820));
}
