#include "present/render/node-set.h"

static size_t word_count(const RlTree *tree) {
    return tree->node_count / 64 + 1;
}

uint64_t *rl_node_bits_new(const RlTree *tree, GBytes *copied) {
    return copied ? g_memdup2(rl_node_bits(copied), g_bytes_get_size(copied))
                  : g_new0(uint64_t, word_count(tree));
}

GBytes *rl_node_bits_freeze(const RlTree *tree, uint64_t *bits) {
    for (size_t i = 0; i < word_count(tree); i++)
        if (bits[i])
            return g_bytes_new_take(bits, word_count(tree) * sizeof *bits);
    g_free(bits);
    return NULL;
}

bool rl_node_bits_cover(const RlTree *tree, const uint64_t *bits, uint32_t node) {
    for (; bits && node != RL_NONE; node = tree->parents[node])
        if (rl_node_bit(bits, node))
            return true;
    return false;
}

GBytes *rl_node_set_of(const RlTree *tree, uint32_t node) {
    if (node == RL_NONE)
        return NULL;
    uint64_t *bits = rl_node_bits_new(tree, NULL);
    rl_node_bit_set(bits, node, true);
    return rl_node_bits_freeze(tree, bits);
}

static size_t words_in(GBytes *set) {
    return set ? g_bytes_get_size(set) / sizeof(uint64_t) : 0;
}

uint32_t rl_node_set_count(GBytes *set) {
    const uint64_t *bits = rl_node_bits(set);
    uint32_t count = 0;
    for (size_t i = 0, words = words_in(set); bits && i < words; i++)
        count += (uint32_t)__builtin_popcountll(bits[i]);
    return count;
}

uint32_t rl_node_set_next(GBytes *set, uint32_t from) {
    const uint64_t *bits = rl_node_bits(set);
    for (size_t i = from / 64, words = words_in(set); bits && i < words; i++) {
        uint64_t rest = i == from / 64 ? bits[i] & UINT64_MAX << from % 64 : bits[i];
        if (rest)
            return (uint32_t)i * 64 + (uint32_t)__builtin_ctzll(rest);
    }
    return RL_NONE;
}

static void add_leaves(const RlTree *tree, const uint64_t *hidden, uint32_t index,
                       uint64_t *leaves) {
    const RlNode *node = &tree->nodes[index];
    if (rl_node_bit(hidden, index))
        return;
    rl_node_bit_set(leaves, index, node->kind != RL_NODE_BOX);
    for (uint32_t i = 0; node->kind == RL_NODE_BOX && i < node->count; i++)
        add_leaves(tree, hidden, node->first + i, leaves);
}

GBytes *rl_node_set_visible_leaves(const RlTree *tree, GBytes *hidden) {
    uint64_t *leaves = rl_node_bits_new(tree, NULL);
    if (tree->node_count)
        add_leaves(tree, rl_node_bits(hidden), 0, leaves);
    return rl_node_bits_freeze(tree, leaves);
}

GBytes *rl_node_set_hide(const RlTree *tree, GBytes *hidden, GBytes *nodes) {
    uint64_t *bits = rl_node_bits_new(tree, hidden);
    const uint64_t *added = rl_node_bits(nodes);
    for (size_t i = 0; added && i < word_count(tree); i++)
        bits[i] |= added[i];
    return rl_node_bits_freeze(tree, bits);
}

/* `above` marks the nodes that lead to one in `shown`: their hiding moves down to their children.
 */
static void show_below(const RlTree *tree, uint64_t *hidden, const uint64_t *shown,
                       const uint64_t *above, uint32_t index, bool inside_shown) {
    inside_shown = inside_shown || rl_node_bit(shown, index);
    if (!inside_shown && !rl_node_bit(above, index))
        return;
    bool hand_down = !inside_shown && rl_node_bit(hidden, index);
    rl_node_bit_set(hidden, index, false);
    const RlNode *node = &tree->nodes[index];
    for (uint32_t i = 0; node->kind == RL_NODE_BOX && i < node->count; i++) {
        if (hand_down)
            rl_node_bit_set(hidden, node->first + i, true);
        show_below(tree, hidden, shown, above, node->first + i, inside_shown);
    }
}

GBytes *rl_node_set_show(const RlTree *tree, GBytes *hidden, GBytes *nodes) {
    if (!hidden)
        return NULL;
    uint64_t *above = rl_node_bits_new(tree, NULL);
    for (uint32_t node = 0; (node = rl_node_set_next(nodes, node)) != RL_NONE; node++)
        for (uint32_t up = tree->parents[node]; up != RL_NONE && !rl_node_bit(above, up);
             up = tree->parents[up])
            rl_node_bit_set(above, up, true);
    uint64_t *bits = rl_node_bits_new(tree, hidden);
    show_below(tree, bits, rl_node_bits(nodes), above, 0, false);
    g_free(above);
    return rl_node_bits_freeze(tree, bits);
}

GBytes *rl_node_set_isolate(const RlTree *tree, GBytes *nodes) {
    g_autoptr(GBytes) everything = rl_node_set_of(tree, tree->node_count ? 0 : RL_NONE);
    return rl_node_set_show(tree, everything, nodes);
}
