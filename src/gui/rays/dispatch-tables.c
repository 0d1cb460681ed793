#include "gui/rays/dispatch-tables.h"

#include "gui/widgets/basics.h"

static const struct {
    const char *tab, *title, *remark;
    RlTableFunc *make;
    bool uses_region, uses_counters;
} kinds[] = {
    {"Launches", "Coordinates", NULL, rl_table_coordinates, true, true},
    {"BLASes", "BLAS Costs", "Where the replayed loops went, by BLAS.", rl_table_blas_costs, true},
    {"Instances", "Instance Costs", "Where the replayed loops went, by instance.",
     rl_table_instance_costs, true},
    {"Divergence", "Divergence",
     "A wave takes as long as its longest ray, while its other lanes wait. These are the lanes "
     "doing useful work over the whole dispatch, for each way of forming waves.",
     rl_table_divergence, false, true},
};

enum { COORDINATES, KINDS = G_N_ELEMENTS(kinds) };

struct _RlDispatchTables {
    GtkBox parent;
    GtkStack *stack;
    RlTableView *views[KINDS];
    bool current[KINDS];
    RlAnalysis *analysis; /* NULL while there is nothing to show. */
    RlTableScope scope;
    RlRegion region;
    RlLocation selected;
};

G_DEFINE_FINAL_TYPE(RlDispatchTables, rl_dispatch_tables, GTK_TYPE_BOX)

static void load_visible(RlDispatchTables *self) {
    for (unsigned i = 0; self->analysis && i < KINDS; i++) {
        GtkWidget *page = gtk_widget_get_parent(GTK_WIDGET(self->views[i]));
        /* The Ray Inspector follows the coordinates, in sight or not. */
        if (self->current[i] ||
            (i != COORDINATES && page != gtk_stack_get_visible_child(self->stack)))
            continue;
        self->current[i] = true;
        rl_table_view_load(self->views[i], kinds[i].make, self->analysis, &self->scope);
        if (i == COORDINATES)
            rl_table_view_select_location(self->views[i], &self->selected);
    }
}

static void forget(RlDispatchTables *self, unsigned kind) {
    self->current[kind] = false;
    rl_table_view_set_table(self->views[kind], NULL);
}

static bool same_region(const RlRegion *a, const RlRegion *b) {
    if (!a || !b)
        return a == b;
    return a->x == b->x && a->y == b->y && a->width == b->width && a->height == b->height &&
           a->layout.slice == b->layout.slice;
}

void rl_dispatch_tables_show(RlDispatchTables *self, RlAnalysis *analysis,
                             const RlTableScope *scope) {
    for (unsigned i = 0; i < KINDS; i++) {
        bool stays = scope->dispatch == self->scope.dispatch &&
                     (!kinds[i].uses_counters || scope->counters == self->scope.counters) &&
                     (!kinds[i].uses_region || same_region(scope->region, self->scope.region));
        /* Launches are listed at once, so their old rows can stay meanwhile, and so their sort. */
        if (!stays && i == COORDINATES)
            self->current[i] = false;
        else if (!stays)
            forget(self, i);
    }
    self->analysis = analysis;
    self->scope = *scope;
    if (scope->region) {
        self->region = *scope->region;
        self->scope.region = &self->region;
    }
    load_visible(self);
}

void rl_dispatch_tables_clear(RlDispatchTables *self) {
    self->analysis = NULL;
    for (unsigned i = 0; i < KINDS; i++)
        forget(self, i);
}

void rl_dispatch_tables_select(RlDispatchTables *self, const RlLocation *location) {
    self->selected = *location;
    rl_table_view_select_location(self->views[COORDINATES], location);
}

static void on_row_selected(RlDispatchTables *self, guint row, RlTableView *view) {
    RlLocation link;
    if (row == RL_NONE || !rl_table_row_link(rl_table_view_table(view), row, &link))
        return;
    self->selected = link;
    g_signal_emit_by_name(self, "launch-chosen", link.launch);
}

static void on_arranged(RlDispatchTables *self, RlRowOrder *order) {
    g_signal_emit_by_name(self, "launches-arranged", order);
}

/* A table that was cancelled, or failed, gets another try when its tab is next chosen. */
static void on_tab_chosen(RlDispatchTables *self) {
    for (unsigned i = 0; i < KINDS; i++)
        self->current[i] &= rl_table_view_table(self->views[i]) != NULL;
    load_visible(self);
}

static void dispose(GObject *object) {
    RlDispatchTables *self = RL_DISPATCH_TABLES(object);
    if (self->stack)
        g_signal_handlers_disconnect_by_data(g_steal_pointer(&self->stack), self);
    G_OBJECT_CLASS(rl_dispatch_tables_parent_class)->dispose(object);
}

static void rl_dispatch_tables_class_init(RlDispatchTablesClass *class) {
    G_OBJECT_CLASS(class)->dispose = dispose;
    rl_signal_new(class, "launches-arranged", 1, G_TYPE_POINTER);
    rl_signal_new(class, "launch-chosen", 1, G_TYPE_UINT);
}

static void rl_dispatch_tables_init(RlDispatchTables *self) {
    gtk_orientable_set_orientation(GTK_ORIENTABLE(self), GTK_ORIENTATION_VERTICAL);
    self->selected = rl_location_pane(RL_PANE_RAY_DISPATCHES);
    self->stack = g_object_new(GTK_TYPE_STACK, "vexpand", TRUE, "hhomogeneous", FALSE,
                               "vhomogeneous", FALSE, NULL);
    for (unsigned i = 0; i < KINDS; i++) {
        GtkWidget *page = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
        if (kinds[i].remark)
            gtk_box_append(GTK_BOX(page),
                           rl_paragraph_new(kinds[i].remark, "caption dim-label table-remark"));
        self->views[i] = RL_TABLE_VIEW(rl_table_view_new(kinds[i].title));
        gtk_box_append(GTK_BOX(page), GTK_WIDGET(self->views[i]));
        gtk_stack_add_titled(self->stack, page, NULL, kinds[i].tab);
    }
    GtkWidget *tabs = g_object_new(GTK_TYPE_STACK_SWITCHER, "stack", self->stack, NULL);
    gtk_widget_add_css_class(tabs, "table-tabs");
    rl_set_accessible_name(tabs, "Tables");
    rl_box_fill(self, NULL, tabs, self->stack, NULL);
    g_signal_connect_swapped(self->stack, "notify::visible-child", G_CALLBACK(on_tab_chosen), self);
    g_signal_connect_object(self->views[COORDINATES], "arranged", G_CALLBACK(on_arranged), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_swapped(self->views[COORDINATES], "row-selected", G_CALLBACK(on_row_selected),
                             self);
}
