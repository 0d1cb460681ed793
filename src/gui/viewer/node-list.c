#include "gui/viewer/node-list.h"

#include "gui/widgets/basics.h"

struct _RlNodeList {
    GObject parent;
    const RlTree *tree;
    uint64_t *open;
    uint32_t *rows; /* With room for every node. */
    guint count;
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
    return position < self->count ? self->rows[position] : RL_NONE;
}

uint32_t rl_node_list_item_node(GObject *item) {
    return GPOINTER_TO_UINT(g_object_get_qdata(item, node_quark()));
}

static GType get_item_type(GListModel *model) {
    return G_TYPE_OBJECT;
}

static guint get_n_items(GListModel *model) {
    return RL_NODE_LIST(model)->count;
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
    if (self->count == 0)
        return TRUE;
    /* A choice among all rows also drops the selected nodes that have no row. */
    bool afresh = gtk_bitset_get_size_in_range(mask, 0, self->count - 1) == self->count;
    uint64_t *bits = rl_node_bits_new(self->tree, afresh ? NULL : self->selected);
    uint32_t added = RL_NONE;
    GtkBitsetIter iter;
    guint position;
    for (bool more = gtk_bitset_iter_init_first(&iter, afresh ? selected : mask, &position);
         more && position < self->count; more = gtk_bitset_iter_next(&iter, &position)) {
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
    g_free(self->rows);
    g_clear_pointer(&self->selected, g_bytes_unref);
    G_OBJECT_CLASS(rl_node_list_parent_class)->finalize(object);
}

static void rl_node_list_class_init(RlNodeListClass *class) {
    G_OBJECT_CLASS(class)->finalize = finalize;
    rl_signal_new(class, "user-selected", 2, G_TYPE_BYTES, G_TYPE_UINT);
}

static void rl_node_list_init(RlNodeList *self) {
}

/* Counts the rows below a node, and lists them unless `rows` is NULL. */
static guint list_descendants(const RlNodeList *self, uint32_t parent, uint32_t *rows) {
    const RlNode *node = &self->tree->nodes[parent];
    guint count = 0;
    for (uint32_t i = 0; rl_node_bit(self->open, parent) && i < node->count; i++) {
        if (rows)
            rows[count] = node->first + i;
        count++;
        count += list_descendants(self, node->first + i, rows ? rows + count : NULL);
    }
    return count;
}

/* Emptying the list first stops GTK from searching the new rows for the old ones. */
static void remove_all(RlNodeList *self) {
    guint removed = self->count;
    self->count = 0;
    g_list_model_items_changed(G_LIST_MODEL(self), 0, removed, 0);
}

void rl_node_list_set_results(RlNodeList *self, const RlVector *nodes) {
    remove_all(self);
    self->shows_results = nodes != NULL;
    if (self->tree && nodes && nodes->count) {
        memcpy(self->rows, nodes->items, nodes->count * sizeof *self->rows);
        self->count = (guint)nodes->count;
    } else if (self->tree && !nodes && self->tree->node_count) {
        self->rows[0] = 0;
        self->count = 1 + list_descendants(self, 0, self->rows + 1);
    }
    g_list_model_items_changed(G_LIST_MODEL(self), 0, 0, self->count);
}

bool rl_node_list_shows_results(RlNodeList *self) {
    return self->shows_results;
}

bool rl_node_list_set_tree(RlNodeList *self, const RlTree *tree, GError **error) {
    remove_all(self);
    g_clear_pointer(&self->selected, g_bytes_unref);
    g_clear_pointer(&self->open, g_free);
    g_free(self->rows);
    self->rows = tree ? rl_try_new(uint32_t, tree->node_count, "the node list", error) : NULL;
    self->tree = self->rows ? tree : NULL;
    if (self->tree) {
        self->open = rl_node_bits_new(tree, NULL);
        rl_node_bit_set(self->open, 0, true);
    }
    rl_node_list_set_results(self, NULL);
    return self->tree == tree;
}

void rl_node_list_set_selected(RlNodeList *self, GBytes *selected) {
    if (selected == self->selected)
        return;
    g_clear_pointer(&self->selected, g_bytes_unref);
    self->selected = selected ? g_bytes_ref(selected) : NULL;
    if (self->count)
        gtk_selection_model_selection_changed(GTK_SELECTION_MODEL(self), 0, self->count);
}

static guint position_of(RlNodeList *self, uint32_t node) {
    for (guint position = 0; position < self->count; position++)
        if (self->rows[position] == node)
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
    rl_node_bit_set(self->open, node, true);
    guint below = list_descendants(self, node, NULL);
    guint removed = open ? 0 : below, added = open ? below : 0;
    uint32_t *next = self->rows + position + 1;
    memmove(next + added, next + removed, (self->count - position - 1 - removed) * sizeof *next);
    rl_node_bit_set(self->open, node, open);
    list_descendants(self, node, next);
    self->count = self->count - removed + added;
    g_list_model_items_changed(G_LIST_MODEL(self), position + 1, removed, added);
}

void rl_node_list_set_all_open(RlNodeList *self, bool open) {
    for (uint32_t node = 0; self->tree && node < self->tree->node_count; node++)
        rl_node_bit_set(self->open, node,
                        node == 0 || (open && self->tree->nodes[node].kind == RL_NODE_BOX));
    rl_node_list_set_results(self, NULL);
}

guint rl_node_list_reveal(RlNodeList *self, uint32_t node) {
    uint32_t parent = self->tree ? self->tree->parents[node] : RL_NONE;
    if (parent != RL_NONE && !self->shows_results) {
        rl_node_list_reveal(self, parent);
        rl_node_list_set_open(self, parent, true);
    }
    return position_of(self, node);
}
