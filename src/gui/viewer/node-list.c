#include "gui/viewer/node-list.h"

struct _RlNodeList {
    GObject parent;
    const RlTree *tree;
    uint64_t *open;
    GArray *rows; /* uint32_t */
    bool shows_results;
    GBytes *selected;
};

static void list_model_init(GListModelInterface *interface);
static void selection_model_init(GtkSelectionModelInterface *interface);

G_DEFINE_FINAL_TYPE_WITH_CODE(RlNodeList, rl_node_list, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, list_model_init)
                                  G_IMPLEMENT_INTERFACE(GTK_TYPE_SELECTION_MODEL,
                                                        selection_model_init))

static G_DEFINE_QUARK(rl_node_list_node, node)

uint32_t rl_node_list_node_at(RlNodeList *self, guint position) {
    return position < self->rows->len ? g_array_index(self->rows, uint32_t, position) : RL_NONE;
}

uint32_t rl_node_list_item_node(GObject *item) {
    return GPOINTER_TO_UINT(g_object_get_qdata(item, node_quark()));
}

static GType get_item_type(GListModel *model) {
    return G_TYPE_OBJECT;
}

static guint get_n_items(GListModel *model) {
    return RL_NODE_LIST(model)->rows->len;
}

static void *get_item(GListModel *model, guint position) {
    uint32_t node = rl_node_list_node_at(RL_NODE_LIST(model), position);
    if (node == RL_NONE)
        return NULL;
    GObject *item = g_object_new(G_TYPE_OBJECT, NULL);
    g_object_set_qdata(item, node_quark(), GUINT_TO_POINTER(node));
    return item;
}

static void list_model_init(GListModelInterface *interface) {
    interface->get_item_type = get_item_type;
    interface->get_n_items = get_n_items;
    interface->get_item = get_item;
}

static gboolean is_selected(GtkSelectionModel *model, guint position) {
    RlNodeList *self = RL_NODE_LIST(model);
    uint32_t node = rl_node_list_node_at(self, position);
    return node != RL_NONE && rl_node_bit(rl_node_bits(self->selected), node);
}

static gboolean set_selection(GtkSelectionModel *model, GtkBitset *selected, GtkBitset *mask) {
    RlNodeList *self = RL_NODE_LIST(model);
    if (self->rows->len == 0)
        return TRUE;
    /* A choice among all rows also drops the selected nodes that have no row. */
    bool afresh = gtk_bitset_get_size_in_range(mask, 0, self->rows->len - 1) == self->rows->len;
    uint64_t *bits = rl_node_bits_new(self->tree, afresh ? NULL : self->selected);
    uint32_t added = RL_NONE;
    GtkBitsetIter iter;
    guint position;
    for (bool more = gtk_bitset_iter_init_first(&iter, afresh ? selected : mask, &position);
         more && position < self->rows->len; more = gtk_bitset_iter_next(&iter, &position)) {
        bool wanted = afresh || gtk_bitset_contains(selected, position);
        rl_node_bit_set(bits, rl_node_list_node_at(self, position), wanted);
        added = wanted ? rl_node_list_node_at(self, position) : added;
    }
    g_autoptr(GBytes) nodes = rl_node_bits_freeze(self->tree, bits);
    g_signal_emit_by_name(self, "user-selected", nodes, added);
    return TRUE;
}

static void selection_model_init(GtkSelectionModelInterface *interface) {
    interface->is_selected = is_selected;
    interface->set_selection = set_selection;
}

static void finalize(GObject *object) {
    RlNodeList *self = RL_NODE_LIST(object);
    g_free(self->open);
    g_array_unref(self->rows);
    g_clear_pointer(&self->selected, g_bytes_unref);
    G_OBJECT_CLASS(rl_node_list_parent_class)->finalize(object);
}

static void rl_node_list_class_init(RlNodeListClass *class) {
    G_OBJECT_CLASS(class)->finalize = finalize;
    g_signal_new("user-selected", RL_TYPE_NODE_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 2, G_TYPE_BYTES, G_TYPE_UINT);
}

static GArray *new_rows(void) {
    return g_array_new(FALSE, FALSE, sizeof(uint32_t));
}

static void rl_node_list_init(RlNodeList *self) {
    self->rows = new_rows();
}

static void append_descendants(const RlNodeList *self, uint32_t parent, GArray *rows) {
    const RlNode *node = &self->tree->nodes[parent];
    for (uint32_t child = node->first;
         rl_node_bit(self->open, parent) && child < node->first + node->count; child++) {
        g_array_append_val(rows, child);
        append_descendants(self, child, rows);
    }
}

/* Emptying the list first stops GTK from searching the new rows for the old ones. */
static void remove_all(RlNodeList *self) {
    guint removed = self->rows->len;
    g_array_set_size(self->rows, 0);
    g_list_model_items_changed(G_LIST_MODEL(self), 0, removed, 0);
}

void rl_node_list_set_results(RlNodeList *self, GArray *nodes) {
    remove_all(self);
    self->shows_results = nodes != NULL;
    g_array_unref(self->rows);
    self->rows = nodes ? nodes : new_rows();
    if (!nodes && self->tree && self->tree->node_count) {
        const uint32_t root = 0;
        g_array_append_val(self->rows, root);
        append_descendants(self, root, self->rows);
    }
    g_list_model_items_changed(G_LIST_MODEL(self), 0, 0, self->rows->len);
}

bool rl_node_list_shows_results(RlNodeList *self) {
    return self->shows_results;
}

void rl_node_list_set_tree(RlNodeList *self, const RlTree *tree) {
    remove_all(self);
    g_clear_pointer(&self->selected, g_bytes_unref);
    g_clear_pointer(&self->open, g_free);
    self->tree = tree;
    if (tree) {
        self->open = rl_node_bits_new(tree, NULL);
        rl_node_bit_set(self->open, 0, true);
    }
    rl_node_list_set_results(self, NULL);
}

void rl_node_list_set_selected(RlNodeList *self, GBytes *selected) {
    if (selected == self->selected)
        return;
    g_clear_pointer(&self->selected, g_bytes_unref);
    self->selected = selected ? g_bytes_ref(selected) : NULL;
    if (self->rows->len)
        gtk_selection_model_selection_changed(GTK_SELECTION_MODEL(self), 0, self->rows->len);
}

static guint position_of(RlNodeList *self, uint32_t node) {
    for (guint position = 0; position < self->rows->len; position++)
        if (g_array_index(self->rows, uint32_t, position) == node)
            return position;
    return GTK_INVALID_LIST_POSITION;
}

bool rl_node_list_is_open(RlNodeList *self, uint32_t node) {
    return !self->shows_results && rl_node_bit(self->open, node);
}

void rl_node_list_set_open(RlNodeList *self, uint32_t node, bool open) {
    if (self->shows_results || self->tree->nodes[node].kind != RL_NODE_BOX ||
        open == rl_node_bit(self->open, node))
        return;
    guint position = position_of(self, node);
    if (position == GTK_INVALID_LIST_POSITION)
        return;
    g_autoptr(GArray) below = new_rows();
    rl_node_bit_set(self->open, node, true);
    append_descendants(self, node, below);
    rl_node_bit_set(self->open, node, open);
    if (open)
        g_array_insert_vals(self->rows, position + 1, below->data, below->len);
    else
        g_array_remove_range(self->rows, position + 1, below->len);
    g_list_model_items_changed(G_LIST_MODEL(self), position + 1, open ? 0 : below->len,
                               open ? below->len : 0);
}

void rl_node_list_set_all_open(RlNodeList *self, bool open) {
    for (uint32_t node = 0; self->tree && node < self->tree->node_count; node++)
        rl_node_bit_set(self->open, node,
                        node == 0 || (open && self->tree->nodes[node].kind == RL_NODE_BOX));
    rl_node_list_set_results(self, NULL);
}

guint rl_node_list_reveal(RlNodeList *self, uint32_t node) {
    uint32_t parent = self->tree->parents[node];
    if (parent != RL_NONE && !self->shows_results) {
        rl_node_list_reveal(self, parent);
        rl_node_list_set_open(self, parent, true);
    }
    return position_of(self, node);
}
