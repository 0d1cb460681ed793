#include "core/bvh/tree.h"

RlTree *rl_tree_new(uint32_t node_count, uint32_t item_count, GError **error) {
    g_autoptr(RlTree) tree = g_new0(RlTree, 1);
    tree->node_count = node_count;
    tree->item_count = item_count;
    tree->nodes = rl_try_new(RlNode, node_count, "tree nodes", error);
    if (tree->nodes)
        tree->items = rl_try_new(RlLeafItem, item_count, "tree leaves", error);
    return tree->items ? g_steal_pointer(&tree) : NULL;
}

void rl_tree_unref(RlTree *tree) {
    if (!tree || !rl_ref_release(&tree->references))
        return;
    g_free(tree->nodes);
    g_free(tree->items);
    g_free(tree->node_offsets);
    g_free(tree->stored_types);
    g_free(tree->parents);
    g_free(tree);
}

bool rl_tree_finish(RlTree *tree, GError **error) {
    g_free(tree->parents);
    tree->parents = rl_try_new(uint32_t, tree->node_count, "tree parents", error);
    g_autofree uint16_t *depths =
        tree->parents ? rl_try_new(uint16_t, tree->node_count, "tree depths", error) : NULL;
    if (!depths)
        return false;
    tree->parents[0] = RL_NONE;
    depths[0] = 1;
    tree->box_nodes = tree->leaves = tree->max_depth = 0;
    uint64_t leaf_depths = 0;
    for (uint32_t i = 0; i < tree->node_count; i++) {
        const RlNode *node = &tree->nodes[i];
        if (depths[i] > RL_MAX_TREE_DEPTH)
            return rl_fail(error, RL_ERROR_LIMIT, "the tree is deeper than the limit of %u levels",
                           RL_MAX_TREE_DEPTH);
        tree->max_depth = MAX(tree->max_depth, depths[i]);
        if (node->kind != RL_NODE_BOX) {
            tree->leaves++;
            leaf_depths += depths[i];
            continue;
        }
        tree->box_nodes++;
        for (uint32_t child = node->first; child < node->first + node->count; child++) {
            tree->parents[child] = i;
            depths[child] = (uint16_t)(depths[i] + 1);
        }
    }
    tree->mean_leaf_depth = tree->leaves ? (double)leaf_depths / tree->leaves : 0;
    return true;
}

uint32_t rl_tree_depth(const RlTree *tree, uint32_t node) {
    uint32_t depth = 0;
    for (; node != RL_NONE; node = tree->parents[node])
        depth++;
    return depth;
}

const float *rl_tree_box_rotation(const RlTree *tree, uint32_t node) {
    uint8_t rotation = tree->nodes[node == 0 ? 0 : tree->parents[node]].rotation;
    return rotation ? tree->rotations[rotation - 1] : NULL;
}

void rl_tree_node_corner(const RlTree *tree, uint32_t node, unsigned corner, float point[3]) {
    float stored[3];
    rl_box_corner(&tree->nodes[node].box, corner, stored);
    const float *r = rl_tree_box_rotation(tree, node);
    for (int axis = 0; axis < 3; axis++)
        point[axis] = r ? r[axis] * stored[0] + r[3 + axis] * stored[1] + r[6 + axis] * stored[2]
                        : stored[axis];
}

const char *rl_tree_node_type_name(const RlTree *tree, uint32_t node) {
    static const char *const stored[] = {
        [RL_STORED_BOX32] = "Box32",
        [RL_STORED_BOX16] = "Box16",
        [RL_STORED_BOX_QUANTIZED] = "Box (quantized)",
        [RL_STORED_TRIANGLES] = "Triangles",
        [RL_STORED_PRIMITIVE_PACKET] = "Triangle packet",
        [RL_STORED_PROCEDURAL] = "Procedural",
        [RL_STORED_INSTANCE] = "Instance",
        [RL_STORED_FUSED_INSTANCE] = "Instance (fused)",
    };
    static const char *const kinds[] = {"Box", "Triangles", "Procedural", "Instance"};
    if (tree->nodes[node].rotation)
        return "Box (oriented)";
    return tree->stored_types ? stored[tree->stored_types[node]] : kinds[tree->nodes[node].kind];
}
