/* The rows of the node tree, as a GtkSelectionModel. It keeps a number for each row that is open,
 * and no object. To ask for another selection it emits "user-selected" (GBytes *nodes, guint node),
 * where `node` is one that was added, or RL_NONE. */
#pragma once

#include "base/vector.h"
#include "present/render/node-set.h"

#include <gtk/gtk.h>

#define RL_TYPE_NODE_LIST (rl_node_list_get_type())
G_DECLARE_FINAL_TYPE(RlNodeList, rl_node_list, RL, NODE_LIST, GObject)

/* Borrows the tree, which may be NULL, and opens its root. After a failure the list is empty. */
bool rl_node_list_set_tree(RlNodeList *list, const RlTree *tree, GError **error);
/* Lists these distinct nodes, as uint32_t, in place of the tree; NULL goes back to that. */
void rl_node_list_set_results(RlNodeList *list, const RlVector *nodes);
bool rl_node_list_shows_results(RlNodeList *list);
void rl_node_list_set_selected(RlNodeList *list, GBytes *selected);

bool rl_node_list_is_open(RlNodeList *list, uint32_t node);
/* Does nothing to a leaf, to a node without a row, or among results. */
void rl_node_list_set_open(RlNodeList *list, uint32_t node, bool open);
/* Closing leaves the root open. Either ends the listing of results. */
void rl_node_list_set_all_open(RlNodeList *list, bool open);
/* Opens what is above a node, and gives its position; GTK_INVALID_LIST_POSITION if the results do
 * not have it. */
guint rl_node_list_reveal(RlNodeList *list, uint32_t node);

uint32_t rl_node_list_node_at(RlNodeList *list, guint position);
/* The node of one of the model's items. */
uint32_t rl_node_list_item_node(GObject *item);
