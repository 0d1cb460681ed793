/* A structure's nodes as a tree that can be searched. It changes no set itself, but asks:
 *   "user-selected" (GBytes *nodes, guint node): as in node-list.h.
 *   "eye-clicked" (guint node), "node-activated" (guint node).
 *   "menu-requested" (guint node, double x, double y). */
#pragma once

#include "present/render/viewed-structure.h"

#include <adwaita.h>

#define RL_TYPE_NODE_TREE (rl_node_tree_get_type())
G_DECLARE_FINAL_TYPE(RlNodeTree, rl_node_tree, RL, NODE_TREE, AdwBin)

/* Adds a reference; NULL empties it. */
void rl_node_tree_set_viewed(RlNodeTree *tree, RlViewedStructure *viewed);
/* `current`, a selected node or RL_NONE, is scrolled into view when it changes. */
void rl_node_tree_set_nodes(RlNodeTree *tree, GBytes *hidden, GBytes *selected, uint32_t current);
void rl_node_tree_set_all_open(RlNodeTree *tree, bool open);
void rl_node_tree_focus_search(RlNodeTree *tree);
