#include "gui/widgets/position-list.h"

#include "gui/task.h"
#include "gui/widgets/basics.h"

#define ROWS_WITH_WIDGETS 208U

struct _RlPositionList {
    GObject parent;
    guint count, wanted, step;
    guint steps; /* An idle source. */
    GtkBitset *selection;
};

static GType get_item_type(GListModel *model) {
    return G_TYPE_OBJECT;
}

static guint get_n_items(GListModel *model) {
    return RL_POSITION_LIST(model)->count;
}

static void *get_item(GListModel *model, guint position) {
    return position < get_n_items(model) ? g_object_new(G_TYPE_OBJECT, NULL) : NULL;
}

static void list_model_init(GListModelInterface *interface) {
    interface->get_item_type = get_item_type;
    interface->get_n_items = get_n_items;
    interface->get_item = get_item;
}

static gboolean is_selected(GtkSelectionModel *model, guint position) {
    return gtk_bitset_contains(RL_POSITION_LIST(model)->selection, position);
}

static GtkBitset *get_selection_in_range(GtkSelectionModel *model, guint position, guint count) {
    return gtk_bitset_copy(RL_POSITION_LIST(model)->selection);
}

static gboolean set_selection(GtkSelectionModel *model, GtkBitset *selected, GtkBitset *mask) {
    RlPositionList *self = RL_POSITION_LIST(model);
    g_autoptr(GtkBitset) changes = gtk_bitset_copy(selected);
    gtk_bitset_difference(changes, self->selection);
    gtk_bitset_intersect(changes, mask);
    gtk_bitset_remove_range_closed(changes, MIN(self->count, self->wanted), G_MAXUINT);
    if (gtk_bitset_is_empty(changes))
        return TRUE;
    gtk_bitset_difference(self->selection, changes);
    guint first = gtk_bitset_get_minimum(changes);
    gtk_selection_model_selection_changed(model, first,
                                          gtk_bitset_get_maximum(changes) - first + 1);
    return TRUE;
}

static void selection_model_init(GtkSelectionModelInterface *interface) {
    interface->is_selected = is_selected;
    interface->get_selection_in_range = get_selection_in_range;
    interface->set_selection = set_selection;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(RlPositionList, rl_position_list, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, list_model_init)
                                  G_IMPLEMENT_INTERFACE(GTK_TYPE_SELECTION_MODEL,
                                                        selection_model_init))

static void set_count(RlPositionList *self, guint count) {
    guint before = self->count, kept = MIN(before, count);
    self->count = count;
    if (count != before)
        g_list_model_items_changed(G_LIST_MODEL(self), kept, before - kept, count - kept);
}

static gboolean on_idle(void *data);

static void take_step(RlPositionList *self) {
    guint built = MIN(self->count, ROWS_WITH_WIDGETS), goal = MIN(self->wanted, ROWS_WITH_WIDGETS);
    if (MAX(built, goal) - MIN(built, goal) <= self->step)
        set_count(self, self->wanted);
    else
        set_count(self, built < goal ? built + self->step : built - self->step);
    if (self->count == self->wanted)
        g_signal_emit_by_name(self, "resized");
    else
        self->steps = rl_add_steps(on_idle, self);
}

static gboolean on_idle(void *data) {
    RlPositionList *self = data;
    self->steps = 0;
    take_step(self);
    return G_SOURCE_REMOVE;
}

void rl_position_list_resize(RlPositionList *self, guint count, guint step) {
    g_clear_handle_id(&self->steps, g_source_remove);
    self->wanted = count;
    gtk_bitset_remove_range_closed(self->selection, count, G_MAXUINT);
    self->step = MAX(step, 1);
    take_step(self);
}

bool rl_position_list_resized(RlPositionList *self) {
    return self->count == self->wanted;
}

const GtkBitset *rl_position_list_selection(RlPositionList *self) {
    return self->selection;
}

guint rl_position_list_first_selected(RlPositionList *self) {
    return gtk_bitset_get_minimum(self->selection);
}

static void rl_position_list_finalize(GObject *object) {
    RlPositionList *self = RL_POSITION_LIST(object);
    g_clear_handle_id(&self->steps, g_source_remove);
    gtk_bitset_unref(self->selection);
    G_OBJECT_CLASS(rl_position_list_parent_class)->finalize(object);
}

static void rl_position_list_class_init(RlPositionListClass *class) {
    G_OBJECT_CLASS(class)->finalize = rl_position_list_finalize;
    rl_signal_new(class, "resized", 0);
}

static void rl_position_list_init(RlPositionList *self) {
    self->selection = gtk_bitset_new_empty();
}

RlPositionList *rl_position_list_new(void) {
    return g_object_new(RL_TYPE_POSITION_LIST, NULL);
}
